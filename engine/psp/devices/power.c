/* scePower and sceSuspendForUser. The console is on the mains with a full battery, and never sleeps. Clock settings
 * are remembered and reported, but do not change the speed. */
#include "engine/psp/devices/device.h"
#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/waits.h"

#define ERROR_VOLATILE_IN_USE 0x802b0200U

enum {
    USER_SLOT_COUNT = 16,
    SLOT_COUNT = 32,
    ANY_SLOT = -1,
    BATTERY_PERCENT = 100,
    BATTERY_MINUTES = 300,
    BATTERY_CELSIUS = 28,
    BATTERY_MILLIVOLTS = 4135,
    BATTERY_MILLIAMP_HOURS = 1800,
    BATTERY_PRESENT = 0x80,
    ON_MAINS = 0x1000,
    VOLATILE_SIZE = PSP_USER_BASE - PSP_VOLATILE_BASE,
    LOWEST_PLL = 19,
    DEFAULT_PLL = 222,
    HIGHEST_PLL = 333,
    CPU_STEPS = 511,
};

typedef struct power {
    uint32_t callbacks[USER_SLOT_COUNT];
    uint32_t pll_request, cpu_steps;
    bool volatile_locked;
} power;

static const psp_field fields[] = {PSP_NUMBERS(power, callbacks),
                                   PSP_NUMBER(power, pll_request),
                                   PSP_NUMBER(power, cpu_steps),
                                   PSP_BOOL(power, volatile_locked),
                                   {0}};

extern const psp_library psp_power_library;

static const psp_wait_type volatile_wait = {.name = "the volatile memory"};

static power *power_of(psp_machine *psp)
{
    return psp_state(psp, &psp_power_library);
}

static uint32_t check_slot(uint32_t slot)
{
    if (slot >= SLOT_COUNT)
        return PSP_ERROR_INVALID_INDEX;
    return slot >= USER_SLOT_COUNT ? PSP_ERROR_PRIVILEGED : 0;
}

static uint32_t register_callback(psp_machine *psp, uint32_t wanted_slot, uint32_t uid)
{
    uint32_t *callbacks = power_of(psp)->callbacks;
    bool any = (int32_t)wanted_slot == ANY_SLOT;
    uint32_t slot = any ? 0 : wanted_slot;
    if (check_slot(slot))
        return check_slot(slot);
    if (!uid)
        return PSP_ERROR_INVALID_ID;
    while (any && slot < USER_SLOT_COUNT && callbacks[slot])
        slot++;
    if (slot == USER_SLOT_COUNT)
        return PSP_ERROR_EXHAUSTED;
    if (callbacks[slot])
        return PSP_ERROR_ALREADY;
    callbacks[slot] = uid;
    psp_callback_notify(psp, uid, ON_MAINS | BATTERY_PRESENT | BATTERY_PERCENT);
    return any ? slot : 0;
}

static uint32_t unregister_callback(psp_machine *psp, uint32_t slot)
{
    if (check_slot(slot))
        return check_slot(slot);
    uint32_t *callback = &power_of(psp)->callbacks[slot], result = *callback ? 0 : PSP_ERROR_NOT_FOUND;
    *callback = 0;
    return result;
}

/* The PLL has four settings, and takes the first that is enough (pspautotests' power/freq). */
static float pll_megahertz(const power *state)
{
    static const float ratios[] = {4.0F / 7, 2.0F / 3, 4.0F / 5};
    for (size_t i = 0; i < RTR_COUNT(ratios); i++)
        if ((float)state->pll_request <= HIGHEST_PLL * ratios[i])
            return HIGHEST_PLL * ratios[i];
    return HIGHEST_PLL;
}

static float cpu_megahertz(const power *state)
{
    return pll_megahertz(state) * (float)RTR_MIN(state->cpu_steps, (uint32_t)CPU_STEPS) / CPU_STEPS;
}

static uint32_t set_cpu_clock(psp_machine *psp, uint32_t megahertz)
{
    power *state = power_of(psp);
    if (!psp_is_within(megahertz, 1, (int32_t)pll_megahertz(state)))
        return PSP_ERROR_INVALID_VALUE;
    state->cpu_steps = (uint32_t)((float)(megahertz * CPU_STEPS) / pll_megahertz(state));
    return 0;
}

/* The bus runs at half the PLL, whatever is asked. */
static uint32_t set_bus_clock(psp_machine *psp, uint32_t megahertz)
{
    return psp_is_within(megahertz, 1, (int32_t)pll_megahertz(power_of(psp)) / 2) ? 0 : PSP_ERROR_INVALID_VALUE;
}

static uint32_t set_clocks(psp_machine *psp, uint32_t pll, uint32_t cpu, uint32_t bus)
{
    if (!psp_is_within(pll, LOWEST_PLL, HIGHEST_PLL) || !psp_is_within(cpu, 1, (int32_t)pll) ||
        !psp_is_within(bus, 1, HIGHEST_PLL / 2 + 1))
        return PSP_ERROR_INVALID_VALUE;
    power_of(psp)->pll_request = pll;
    return set_cpu_clock(psp, cpu);
}

PSP_ANSWER(get_cpu_clock, (uint32_t)cpu_megahertz(power_of(psp)))
PSP_ANSWER(get_bus_clock, (uint32_t)pll_megahertz(power_of(psp)) / 2)
PSP_ANSWER(get_pll_clock, (uint32_t)pll_megahertz(power_of(psp)))
PSP_ANSWER(get_cpu_clock_float, psp_float_result(psp, cpu_megahertz(power_of(psp))))
PSP_ANSWER(get_bus_clock_float, psp_float_result(psp, pll_megahertz(power_of(psp)) / 2))
PSP_ANSWER(get_pll_clock_float, psp_float_result(psp, pll_megahertz(power_of(psp))))
PSP_ANSWER(get_battery_percent, BATTERY_PERCENT)
PSP_ANSWER(get_battery_minutes, BATTERY_MINUTES)
PSP_ANSWER(get_battery_temperature, BATTERY_CELSIUS)
PSP_ANSWER(get_battery_voltage, BATTERY_MILLIVOLTS)
PSP_ANSWER(get_battery_capacity, BATTERY_MILLIAMP_HOURS)
PSP_ANSWER(answer_yes, true)
PSP_ANSWER(answer_no, false)
PSP_ANSWER(postpone_sleep, 0)

static uint32_t hold_off_sleep(psp_machine *psp PSP_UNUSED, uint32_t mode)
{
    return mode ? PSP_ERROR_INVALID_MODE : 0;
}

static void describe_volatile(psp_machine *psp, uint32_t base_address, uint32_t size_address)
{
    psp_write_optional(psp, base_address, PSP_VOLATILE_BASE);
    psp_write_optional(psp, size_address, VOLATILE_SIZE);
}

static uint32_t try_lock_volatile(psp_machine *psp, uint32_t mode, uint32_t base_address, uint32_t size_address)
{
    if (mode)
        return PSP_ERROR_INVALID_MODE;
    if (power_of(psp)->volatile_locked)
        return ERROR_VOLATILE_IN_USE;
    describe_volatile(psp, base_address, size_address);
    power_of(psp)->volatile_locked = true;
    return 0;
}

static uint32_t lock_volatile(psp_machine *psp, uint32_t mode, uint32_t base_address, uint32_t size_address)
{
    if (mode)
        return PSP_ERROR_INVALID_MODE;
    describe_volatile(psp, base_address, size_address);
    if (power_of(psp)->volatile_locked || psp_check_can_wait(psp))
        return psp_block(psp, &(psp_wait){.type = &volatile_wait});
    power_of(psp)->volatile_locked = true;
    return 0;
}

static uint32_t unlock_volatile(psp_machine *psp, uint32_t mode)
{
    if (mode)
        return PSP_ERROR_INVALID_MODE;
    if (!power_of(psp)->volatile_locked)
        return PSP_ERROR_SEMAPHORE_OVERFLOW;
    psp_wait *next = psp_first_waiter(psp, &volatile_wait, 0, false);
    power_of(psp)->volatile_locked = next != NULL;
    if (next)
        psp_wake(psp, next, 0);
    return 0;
}

static bool open_power(psp_machine *psp, const rtr_machine_desc *desc PSP_UNUSED, rtr_error *error PSP_UNUSED)
{
    *power_of(psp) = (power){.pll_request = DEFAULT_PLL, .cpu_steps = CPU_STEPS};
    return true;
}

static const psp_function functions[] = {
    {"scePowerRegisterCallback", PSP_RUN(register_callback), 2, 0, 0},
    {"scePowerUnregisterCallback", PSP_RUN(unregister_callback), 1, 0, 0},
    {"scePowerUnregitserCallback", PSP_RUN(unregister_callback), 1, 0, 0},
    {"scePowerSetCpuClockFrequency", PSP_RUN(set_cpu_clock), 1, 0, 0},
    {"scePowerSetBusClockFrequency", PSP_RUN(set_bus_clock), 1, 0, 0},
    {"scePowerSetClockFrequency", PSP_RUN(set_clocks), 3, 0, 0},
    {"scePower_EBD177D6", PSP_RUN(set_clocks), 3, 0, 0xebd177d6},
    {"scePower_469989AD", PSP_RUN(set_clocks), 3, 0, 0x469989ad},
    {"scePowerGetCpuClockFrequency", PSP_RUN(get_cpu_clock), 0, 0, 0},
    {"scePowerGetCpuClockFrequencyInt", PSP_RUN(get_cpu_clock), 0, 0, 0},
    {"scePowerGetCpuClockFrequencyFloat", PSP_RUN(get_cpu_clock_float), 0, 0, 0},
    {"scePowerGetBusClockFrequency", PSP_RUN(get_bus_clock), 0, 0, 0},
    {"scePowerGetBusClockFrequencyInt", PSP_RUN(get_bus_clock), 0, 0, 0},
    {"scePowerGetBusClockFrequencyFloat", PSP_RUN(get_bus_clock_float), 0, 0, 0},
    {"scePowerGetPllClockFrequencyInt", PSP_RUN(get_pll_clock), 0, 0, 0},
    {"scePowerGetPllClockFrequencyFloat", PSP_RUN(get_pll_clock_float), 0, 0, 0},
    {"scePowerIsPowerOnline", PSP_RUN(answer_yes), 0, 0, 0},
    {"scePowerIsBatteryExist", PSP_RUN(answer_yes), 0, 0, 0},
    {"scePowerIsBatteryCharging", PSP_RUN(answer_no), 0, 0, 0},
    {"scePowerGetBatteryChargingStatus", PSP_RUN(answer_no), 0, 0, 0},
    {"scePowerIsLowBattery", PSP_RUN(answer_no), 0, 0, 0},
    {"scePowerIsSuspendRequired", PSP_RUN(answer_no), 0, 0, 0},
    {"scePowerGetBatteryLifePercent", PSP_RUN(get_battery_percent), 0, 0, 0},
    {"scePowerGetBatteryLifeTime", PSP_RUN(get_battery_minutes), 0, 0, 0},
    {"scePowerGetBatteryTemp", PSP_RUN(get_battery_temperature), 0, 0, 0},
    {"scePowerGetBatteryVolt", PSP_RUN(get_battery_voltage), 0, 0, 0},
    {"scePowerGetBatteryRemainCapacity", PSP_RUN(get_battery_capacity), 0, PSP_SINCE_2, 0},
    {"scePowerGetBatteryFullCapacity", PSP_RUN(get_battery_capacity), 0, PSP_SINCE_2, 0},
    {"scePowerIsRequest", PSP_RUN(answer_no), 0, PSP_SINCE_2, 0},
    {"scePowerGetResumeCount", PSP_RUN(answer_no), 0, PSP_SINCE_2, 0},
    {"scePowerIdleTimerEnable", PSP_RUN(postpone_sleep), 1, PSP_SINCE_2, 0},
    {"scePowerIdleTimerDisable", PSP_RUN(postpone_sleep), 1, PSP_SINCE_2, 0},
    {"scePowerTick", PSP_RUN(postpone_sleep), 1, 0, 0},
    {"scePowerLock", PSP_RUN(hold_off_sleep), 1, 0, 0},
    {"scePowerUnlock", PSP_RUN(hold_off_sleep), 1, 0, 0},
    {"scePowerVolatileMemLock", PSP_RUN(lock_volatile), 3, 0, 0},
    {"scePowerVolatileMemTryLock", PSP_RUN(try_lock_volatile), 3, 0, 0},
    {"scePowerVolatileMemUnlock", PSP_RUN(unlock_volatile), 1, 0, 0},
    {"sceKernelPowerTick", PSP_RUN(postpone_sleep), 1, 0, 0},
    {"sceKernelPowerLock", PSP_RUN(hold_off_sleep), 1, 0, 0},
    {"sceKernelPowerUnlock", PSP_RUN(hold_off_sleep), 1, 0, 0},
    {"sceKernelVolatileMemLock", PSP_RUN(lock_volatile), 3, 0, 0},
    {"sceKernelVolatileMemTryLock", PSP_RUN(try_lock_volatile), 3, 0, 0},
    {"sceKernelVolatileMemUnlock", PSP_RUN(unlock_volatile), 1, 0, 0},
    {0},
};

const psp_library psp_power_library = {
    .name = "power",
    .functions = functions,
    .state_size = sizeof(power),
    .state_fields = fields,
    .wait_types = (const psp_wait_type *const[]){&volatile_wait, NULL},
    .open = open_power,
};
