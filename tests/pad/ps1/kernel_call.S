        .set noreorder
        .text
        .globl  kernel_call
kernel_call:
        srl     $t0, $a3, 8
        jr      $t0
        andi    $t1, $a3, 0xff
