# Each function test_NAME is a test; see steps.sh.

test_the_system_layer_does_what_its_headers_say() {
    expect 0 wine "$helpers/layer.exe"
}

test_the_demo_runs() {
    expect 0 wine cmd /c call "$(windows_path "$(dirname "$program")/demo.cmd")" out
    expect_line 'from 3 to 11 .* catch_fruit, game\.c:[0-9]+'
    [ -s out/hearts.png ]
}

test_recordings_equal_those_of_linux() {
    cp "$(dirname "$program")"/windfall/* "$golden"/{bricks.bin,square.elf} .
    printf 'wait 20\r\ntap START\r\nhold RIGHT 20\r\nshot moved\r\n' >route.pad
    local run
    for run in 'windfall.nes --script player.pad' 'bricks.bin --script route.pad --bus --frames 1100' \
        'square.elf --script route.pad'; do
        expect 0 "$linux" record $run -o linux.rtr --force
        expect 0 retrace record $run -o windows.rtr --force
        cmp linux.rtr windows.rtr
        expect 0 retrace replay linux.rtr
    done
}

test_what_the_first_release_stored_opens() {
    cp -r "$golden"/{bricks.bin,killed.rtr,killed.rtr.part,store} .
    expect 0 retrace replay killed.rtr
    diff <("$linux" list --store store) <(retrace list --store store)
    cmp store/data.mdb "$golden/store/data.mdb"
    truncate -s 12288 store/data.mdb
    expect 2 retrace list --store store
    expect_line 'cut short'
}

test_a_store_grows_and_is_shared_with_linux() {
    local name jobs=()
    for name in a b; do
        retrace record "$golden/bricks.bin" --bus --frames 3000 -o $name >/dev/null &
        jobs+=($!)
    done
    wait "${jobs[0]}"
    wait "${jobs[1]}"
    expect 0 "$linux" diff a b
    expect 0 "$linux" record "$golden/square.elf" --frames 5 -o c
    expect 0 retrace replay c --content "$golden/square.elf"
}

test_edits_at_the_same_time_are_all_kept() {
    cp "$golden/bricks.rtr" .
    local frame
    for frame in 1 2 3 4; do
        retrace mark bricks.rtr "edit$frame" --at $frame &
    done
    wait
    [ "$("$linux" mark bricks.rtr | grep -c edit)" = 4 ]
    expect_files bricks.rtr
}

test_output_is_not_mangled() {
    cp "$golden"/bricks.{rtr,bin} .
    cmp <("$linux" export bricks.rtr --format rtr) <(retrace export bricks.rtr --format rtr)
    cmp <("$linux" export bricks.rtr --format png) <(retrace export bricks.rtr --format png)
    cmp <("$linux" info bricks.rtr --json) <(retrace info bricks.rtr --json)
    (retrace export bricks.rtr --format vcd 2>errors || true) | head -n 1 >/dev/null
    [ ! -s errors ] || fail "a reader that went away is no error: $(cat errors)"
}

test_paths_may_be_long_and_in_any_script() {
    local folder
    folder=$(printf 'дълга папка %050d/' 1 2 3 4 5)
    mkdir -p "$folder" elsewhere
    cp "$golden/square.elf" "$folder/四角 [!].elf"
    local typed=${folder//\//\\}
    expect 0 retrace record "$typed四角 [!].elf" --frames 5 -o "$(windows_path "$PWD/$folder")試し.rtr"
    expect 0 retrace mark "$typed試し.rtr" 'старт?' --at 2
    expect 0 retrace info "$typed*.RTR"
    expect_line 'старт\?'
    # The content is found again by its hash.
    mv "$folder/試し.rtr" elsewhere
    expect 0 retrace replay 'elsewhere\試し.rtr'
    RETRACE_STORE="$typed貯蔵" expect 0 retrace import 'elsewhere\試し.rtr' -o kept
    expect 0 "$linux" check kept --store "$folder/貯蔵"
    expect 2 retrace export 'elsewhere\試し.rtr' --format png --at 1 -o aux.png
    expect_line 'Windows allows no such name'
}

test_the_libraries_that_load_on_first_use_work() {
    cp "$golden/square.elf" 四角.elf
    zip -q архив.zip 四角.elf
    expect 0 retrace record 'архив.zip#四角.elf' --frames 3 -o run.rtr
    expect 0 retrace export run.rtr --format video -o windows.gif
    expect 0 "$linux" export run.rtr --format video -o linux.gif
    cmp linux.gif windows.gif
    expect 0 "$linux" disasm run.rtr --at 1 --count 20 --content 四角.elf
    [ "$printed" = "$(retrace disasm run.rtr --at 1 --count 20 --content 四角.elf 2>&1)" ]
}

test_a_killed_recording_opens() {
    start_long_recording "$golden/bricks.bin"
    expect 2 retrace record "$golden/bricks.bin" --frames 1 -o long.rtr --force
    expect_line 'it is being recorded'
    kill -KILL "$job"
    wait "$job" || true
    expect 0 retrace info long.rtr
    expect_line interrupted
    expect 0 "$linux" check long.rtr
}

test_ctrl_c_seals_a_recording() {
    take_toy toy
    local content
    for content in "$golden/bricks.bin" 'игра.toy --core toy_libretro.dll'; do
        start_long_recording $content
        kill -INT -- "-$job"
        wait "$job" || fail "status $?: $(cat "$scratch/started")"
        expect_files long.rtr toy_libretro.dll игра.toy
        expect 0 "$linux" check long.rtr
        rm long.rtr
    done
}

has_no_saves_folder() {
    [ -z "$(find "$WINEPREFIX/drive_c/users" -name 'retrace-saves-*')" ]
}

test_a_kill_leaves_no_worker_or_temporary_folder() {
    take_toy toy
    start_long_recording игра.toy --core toy_libretro.dll
    if has_no_saves_folder; then fail 'the core has no temporary folder'; fi
    kill -KILL "$job"
    eventually has_no_saves_folder
    expect 0 retrace info long.rtr
    expect_line interrupted
}

test_a_core_has_its_time_pinned() {
    local core
    for core in toy toy_ucrt; do
        take_toy $core
        TZ=Asia/Tokyo expect 0 retrace record игра.toy --core ${core}_libretro.dll --frames 200 -o $core.rtr
        [[ $printed != *chatter* ]] || fail 'what the core prints got through'
        RETRACE_CORE_PATH="C:\\nowhere;$(windows_path "$PWD")" expect 0 retrace replay $core.rtr
    done
    expect 0 "$linux" diff toy.rtr toy_ucrt.rtr --only 0-63
    # The content's byte; the 131st number of glibc's rand(), in 15 bits; and two seconds into the year 2000, six times.
    expect 0 "$linux" get toy.rtr 4:u32 8:u32 {12,16,20,24,28,32}:u32 --at 130
    [ "$(echo $printed)" = "42 3063 $(echo 946684802{,,,,,})" ] || fail "$printed"
}

test_a_core_that_crashes_loses_no_frames() {
    local case
    for case in 'toy fault crashed .Access violation' 'toy stack crashed .Stack overflow' 'toy abort crashed .Aborted' \
        'toy_ucrt abort crashed .Aborted' 'toy_ucrt exit exited with status 7'; do
        read -r core way cause <<<"$case"
        take_toy "$core"
        expect 2 retrace record игра.toy --core "${core}_libretro.dll" --option "toy_crash=$way" --frames 99 -o run.rtr --force
        expect_line "the core $cause"
        expect_line 'frames 0 to 28 are saved'
    done
}

test_the_wrapper_records() {
    local cores=$WINEPREFIX/drive_c/RetroArch-Win64/cores
    mkdir -p "$cores"
    take_toy toy
    mv toy_libretro.dll "$cores"
    # Like RetroArch, the frontend lacks the UTF-8 code page that this core relies on.
    mv игра.toy "$WINEPREFIX/drive_c/game.toy"
    expect 0 retrace retroarch toy --into wrappers --traces записи
    expect_line 'retroarch -L ".*wrappers.toy_libretro.dll"'
    expect 0 wine "$helpers/frontend.exe" 'wrappers\toy_libretro.dll' 'C:\game.toy' 150
    expect 0 retrace replay 'записи\game-*.rtr'
    expect_line 'frames 0 to 149 replay as recorded'
    rm "$cores/toy_libretro.dll"
}

test_the_viewer_answers() {
    cp "$golden"/bricks.{rtr,bin} .
    start_viewer .
    expect 0 ask /
    expect_line '<title>'
    expect 0 ask /api/traces
    expect_line bricks.rtr
    ask '/api/picture?trace=bricks.rtr&frame=7' >picture
    grep -aq '^Content-Type: image/png' picture || fail "$(cat picture)"
    # It has the file open.
    expect 0 retrace mark bricks.rtr later --at 3
    expect_files bricks.bin bricks.rtr picture
    expect 2 retrace view --port "$port" .
    expect_line 'in use'
    kill -INT -- "-$job"
    wait "$job"
}

test_the_player_starts() {
    expect 0 retrace play "$golden/bricks.bin" --frames 20 -o played.rtr
    expect 0 "$linux" replay played.rtr --content "$golden/bricks.bin"
    expect_line 'frames 0 to 19'
}

test_the_corpus_tables_match() {
    local game=$root/../shared/corpus/achievements/monster-force table
    [ -d "$game" ] || { echo "there is no $game" && exit $SKIPPED; }
    for table in '5260-User.txt achievements expected' '5260.json achievements expected' \
        '5260-User.txt leaderboards leaderboards' '5260-Rich.txt presence presence'; do
        read -r set kind expected <<<"$table"
        retrace cheevos --assume-zero --tsv "$kind" "$game/$set" "$(windows_path "$game")\\scenarios\\*" >table.tsv
        cmp table.tsv "$game/$expected.tsv"
    done
}

# Node cannot write to a pipe that was made outside Wine.
run_node() {
    wine "$node/node.exe" "$@" >"$scratch/node.log" 2>&1 || fail "node $*: $(cat "$scratch/node.log")"
    printed=$(cat "$scratch/node.log")
}

test_the_npm_package_works() {
    local package node=$root/build-windows/node
    package=$(compgen -G "$(dirname "$zip")/*.tgz") || { echo 'there is no package beside the zip' && exit $SKIPPED; }
    if [ ! -f "$node/node.exe" ]; then
        command -v micromamba >/dev/null || { echo "conda-forge's Node for Windows needs micromamba" && exit $SKIPPED; }
        micromamba create -y -q -p "$node" --platform win-64 -c conda-forge --no-deps nodejs=20
    fi
    cp "$package" retrace.tgz
    cp "$root/tests/release/packed.js" .
    echo '{ "type": "module" }' >package.json
    run_node "$(windows_path "$node/node_modules/npm/bin/npm-cli.js")" install --offline --no-audit \
        cruncheevos-playtest@file:retrace.tgz
    [ -f node_modules/.bin/retrace.cmd ]
    run_node --test packed.js
    expect_line '^# pass 3'
    run_node node_modules/cruncheevos-playtest/cli.js init game
    [ -f game/record-scenario.lua ]
}
