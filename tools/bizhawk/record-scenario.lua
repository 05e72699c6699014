-- retrace's scenario recorder, for BizHawk 2.9 and later.
--
-- Open it in Tools > Lua Console, play, and stop the script. It takes its settings from recorder-config.lua and its
-- addresses from watchlist.lua, both in this folder, and writes recording.txt, meta.json and screenshots/ to
-- scenarios/NAME. It is one file so that a game folder needs only one.

local function fail(format, ...)
    error(format:format(...), 0)
end

local function say(format, ...)
    print(format:format(...))
end

-- === Address maps ===

-- Notes use RetroAchievements addresses. Each region puts `size` of them, from `at`, in a BizHawk domain, from
-- `offset`. A cartridge may lack an `optional` one.
local GAME_BOY = {
    { at = 0x0000, size = 0xa000, domain = "System Bus" },
    -- Banked memory has fixed addresses, whichever bank the game has paged in.
    { at = 0xa000, size = 0x2000, domain = "CartRAM", optional = true },
    { at = 0xc000, size = 0x2000, domain = "WRAM" },
    { at = 0xe000, size = 0x2000, domain = "System Bus", offset = 0xe000 },
    { at = 0x10000, size = 0x6000, domain = "WRAM", offset = 0x2000 },
    { at = 0x16000, size = 0x1e000, domain = "CartRAM", offset = 0x2000, optional = true },
}

local MAPS = {
    GBA = {
        { at = 0x0000, size = 0x8000, domain = "IWRAM" },
        { at = 0x8000, size = 0x40000, domain = "EWRAM" },
        { at = 0x48000, size = 0x10000, domain = "SRAM", optional = true },
    },
    GB = GAME_BOY,
    GBC = GAME_BOY,
    NES = {
        { at = 0x0000, size = 0x10000, domain = "System Bus" },
    },
    SNES = {
        { at = 0x00000, size = 0x20000, domain = "WRAM" },
        { at = 0x20000, size = 0x80000, domain = "CARTRAM", optional = true },
        { at = 0x20000, size = 0x80000, domain = "CARTRIDGE_RAM", optional = true }, -- its older name in BSNES
        { at = 0xa0000, size = 0x800, domain = "SA1 IRAM", optional = true },
    },
    MD = {
        -- RetroAchievements sees the two bytes of each word exchanged.
        { at = 0x00000, size = 0x10000, domain = "68K RAM", swapped = true },
        { at = 0x10000, size = 0x10000, domain = "SRAM", optional = true },
    },
    PS1 = {
        { at = 0x000000, size = 0x200000, domain = "MainRAM" },
        { at = 0x200000, size = 0x400, domain = "DCache", optional = true },
    },
}

-- BizHawk's system ids, and what people type.
local OTHER_NAMES = { SGB = "GB", GEN = "MD", GENESIS = "MD", MEGADRIVE = "MD", PSX = "PS1", PLAYSTATION = "PS1" }

local function console_named(name)
    local key = name:upper():gsub("[%s_-]", "")
    return key == "RAW" and "raw" or OTHER_NAMES[key] or MAPS[key] and key
end

local function choose_console(config)
    local system = emu.getsystemid()
    if system == "NULL" then
        fail("Load a game before starting the recorder.")
    end
    local console = console_named(config.console or system)
    local running = console_named(system)
    if not console then
        fail('There is no address map for %s. In recorder-config.lua, console is one of "GBA", "GB", "GBC", "NES", '
            .. '"SNES", "MD" and "PS1", or "raw" with a memory_domain.', config.console or system)
    elseif console ~= "raw" and running and MAPS[running] ~= MAPS[console] then
        fail("recorder-config.lua: console is %s, but the game that is running is for %s.", console, running)
    end
    return console
end

-- The regions that this game has, cut to their domains' sizes. For a domain that it does not know, BizHawk would
-- read another one.
local function find_regions(console, config)
    local names, sizes = {}, {}
    for _, name in pairs(memory.getmemorydomainlist()) do
        names[#names + 1] = name
        sizes[name] = memory.getmemorydomainsize(name)
    end
    table.sort(names)
    local map = MAPS[console]
        or { { at = 0, size = 1 << 32, domain = config.memory_domain or memory.getcurrentmemorydomain() } }
    local regions = {}
    for _, region in ipairs(map) do
        if sizes[region.domain] then
            local offset = region.offset or 0
            regions[#regions + 1] = {
                at = region.at,
                stop = region.at + math.min(region.size, sizes[region.domain] - offset),
                shift = offset - region.at,
                domain = region.domain,
                swapped = region.swapped,
            }
        elseif not region.optional then
            fail('This core has no memory domain "%s"; it has %s.', region.domain, table.concat(names, ", "))
        end
    end
    return regions
end

local BYTES = { u8 = 1, u16 = 2, u32 = 4 }
local READERS = { [1] = memory.read_u8, [2] = memory.read_u16_le, [4] = memory.read_u32_le }

-- A function that gives the bytes as a little-endian value; nil when the game has none of them.
local function make_reader(regions, address, bytes)
    for _, region in ipairs(regions) do
        if address >= region.at and address + bytes <= region.stop and (bytes == 1 or not region.swapped) then
            local read, domain = READERS[bytes], region.domain
            local offset = (address + region.shift) ~ (region.swapped and 1 or 0)
            return function()
                return read(offset, domain)
            end
        end
    end
    if bytes == 1 then
        return nil
    end
    local half = bytes // 2
    local low, high = make_reader(regions, address, half), make_reader(regions, address + half, half)
    return (low or high) and function()
        return (low and low() or 0) | (high and high() or 0) << 8 * half
    end
end

-- === The two input files ===

-- BizHawk gives a script no path, and makes its folder the current one instead.
local HERE = debug.getinfo(1, "S").source:match("^@(.*[/\\])") or ""

local function exists(path)
    local file = io.open(path)
    return file ~= nil and file:close()
end

local function load_table(name, command)
    if not exists(HERE .. name) then
        fail("There is no %s beside record-scenario.lua; `retrace %s` makes it.", name, command)
    end
    local contents = dofile(HERE .. name)
    if type(contents) ~= "table" then
        fail("%s: expected it to return a table.", name)
    end
    return contents
end

local TEXT_SETTINGS = {
    name = true, description = true, game = true, console = true, memory_domain = true, screenshots = true,
    out_root = true, marker_key = true,
}

local function load_config()
    local config = load_table("recorder-config.lua", "init")
    for key, value in pairs(config) do
        if TEXT_SETTINGS[key] and type(value) ~= "string" then
            fail("recorder-config.lua: expected %s to be text in quotes, not %s.", key, value)
        elseif not TEXT_SETTINGS[key] and key ~= "screenshot_interval" then
            say("recorder-config.lua: %s is not a setting, and is ignored.", key)
        end
    end
    if not config.name or config.name == "" then
        fail("recorder-config.lua: give the recording a name.")
    elseif config.name:find('[%c<>:"|?*\\]') or ("/" .. config.name .. "/"):find("/%.*/") then
        fail("recorder-config.lua: the name '%s' cannot be a folder's name.", config.name)
    end
    config.screenshots = config.screenshots or "interval"
    if config.screenshots ~= "interval" and config.screenshots ~= "changes" and config.screenshots ~= "off" then
        fail('recorder-config.lua: screenshots is "interval", "changes" or "off", not "%s".', config.screenshots)
    end
    config.screenshot_interval = math.tointeger(config.screenshot_interval or 30)
    if not config.screenshot_interval or config.screenshot_interval < 1 then
        fail("recorder-config.lua: screenshot_interval is a whole number of frames, from 1 up.")
    end
    return config
end

local function load_columns(regions)
    local columns, absent = {}, {}
    for index, entry in ipairs(load_table("watchlist.lua", "sync")) do
        local address = type(entry) == "table" and math.tointeger(entry.address or -1)
        local bytes = address and BYTES[entry.size]
        if not bytes or address < 0 or address + bytes > 1 << 32 then
            fail('watchlist.lua: entry %d needs an address, and the size "u8", "u16" or "u32".', index)
        end
        local name, read = ("0x%04x"):format(address), make_reader(regions, address, bytes)
        if read then
            columns[#columns + 1] = { name = name, size = entry.size, label = entry.label or "", read = read }
        else
            absent[#absent + 1] = name
        end
    end
    if #absent > 0 then
        say("This game has no memory at %s%s: left out.", table.concat(absent, ", ", 1, math.min(#absent, 8)),
            #absent > 8 and (" and %d more"):format(#absent - 8) or "")
    end
    if #columns == 0 then
        fail("watchlist.lua has nothing to record. Add code notes, and run `retrace sync`.")
    end
    return columns
end

-- === The scenario folder ===

-- Lua can make a folder only through the shell.
local function make_folder(path)
    if package.config:sub(1, 1) == "/" then
        os.execute("mkdir -p -- '" .. path:gsub("'", [['\'']]) .. "'")
    elseif path:find('["%%]') then
        fail('Windows cannot be asked safely for a folder with %% or " in its name: %s', path)
    else
        os.execute('mkdir "' .. path:gsub("/", "\\") .. '" 2>nul')
    end
end

-- An earlier recording and its markers are never replaced.
local function choose_folder(config)
    local root = config.out_root or "scenarios"
    if not root:find("^[/\\]") and not root:find("^%a:") then
        root = HERE .. root
    end
    local name, take = config.name, 1
    while exists(root .. "/" .. name .. "/recording.txt") do
        take = take + 1
        name = config.name .. "-" .. take
    end
    if take > 1 then
        say("There is a scenario '%s' already, so this one is '%s'.", config.name, name)
    end
    return root .. "/" .. name, name
end

local function create(path)
    local file, cause = io.open(path, "wb")
    return file or fail("Cannot write %s", cause)
end

-- Flushed, so that a crash costs at most one torn line.
local function put(file, path, text)
    local ok, cause = file:write(text)
    if ok then
        ok, cause = file:flush()
    end
    if not ok then
        fail("Cannot write %s: %s", path, cause)
    end
end

local function json_text(text)
    -- What is not UTF-8 was saved in a Windows code page, and would make the whole file unreadable.
    local special = utf8.len(text) and '[%c"\\]' or '[%c"\\\128-\255]'
    return '"' .. text:gsub(special, function(character)
        return character:find('["\\]') and "\\" .. character or ("\\u%04x"):format(character:byte())
    end) .. '"'
end

local function write_meta(scenario)
    local markers, addresses = {}, {}
    for index, frame in ipairs(scenario.markers) do
        markers[index] = ('"marker-%d": %d'):format(index, frame)
    end
    for index, column in ipairs(scenario.columns) do
        addresses[index] = ('    { "address": "%s", "size": "%s", "label": %s }'):format(
            column.name, column.size, json_text(tostring(column.label)))
    end
    local path = scenario.folder .. "/meta.json"
    local file <close> = create(path)
    put(file, path, ([[
{
  "name": %s,
  "description": %s,
  "game": %s,
  "console": %s,
  "firstFrame": %d,
  "markers": {%s},
  "addresses": [
%s
  ]
}
]]):format(json_text(scenario.name), json_text(scenario.config.description or ""),
        json_text(scenario.config.game or ""), json_text(scenario.console), scenario.first_frame,
        table.concat(markers, ", "), table.concat(addresses, ",\n")))
end

-- === Recording ===

local function write_line(scenario, line)
    put(scenario.file, scenario.path, line .. "\n")
end

local function start()
    local config = load_config()
    local console = choose_console(config)
    local columns = load_columns(find_regions(console, config))
    local folder, name = choose_folder(config)
    make_folder(config.screenshots == "off" and folder or folder .. "/screenshots")
    local scenario = {
        config = config, console = console, columns = columns, folder = folder, name = name, markers = {},
        path = folder .. "/recording.txt", first_frame = emu.framecount(), frames = 0, rows = 0,
    }
    write_meta(scenario)
    scenario.file = create(scenario.path)
    local header = { "frame" }
    for index, column in ipairs(columns) do
        header[index + 1] = column.name .. ":" .. column.size
    end
    write_line(scenario, table.concat(header, ","))

    say("Recording %d addresses (%s) to %s. Stop the script to finish. The first values are:", #columns, console, folder)
    for index = 1, math.min(#columns, 5) do
        say("  %s = %d  %s", columns[index].name, columns[index].read(), columns[index].label)
    end
    return scenario
end

local function write_changes(scenario, frame, all)
    local cells = { frame }
    for _, column in ipairs(scenario.columns) do
        local value = column.read()
        if all or value ~= column.value then
            column.value = value
            cells[#cells + 1] = ("%s=%d"):format(column.name, value)
        end
    end
    if #cells > 1 then
        write_line(scenario, table.concat(cells, ","))
        scenario.rows = scenario.rows + 1
    end
    return #cells > 1
end

local function watch_marker_key(scenario, frame)
    local held = input.get()[scenario.config.marker_key]
    if held and not scenario.key_held then
        table.insert(scenario.markers, frame)
        write_meta(scenario)
        say("marker-%d is frame %d.", #scenario.markers, frame)
    end
    scenario.key_held = held
end

local function record_frame(scenario)
    local config, frame, last = scenario.config, emu.framecount(), scenario.last_frame
    local went_back = last and frame <= last
    if went_back then
        -- The bare number keeps the length of what came before, and a full row shows the load even if nothing changed.
        write_line(scenario, last)
        say("A state was loaded: frame %d follows frame %d.", frame, last)
    elseif last and frame > last + 1 then
        say("Frames %d to %d were not seen, and will hold their last values. Unless you loaded a state, let Lua "
            .. "scripts run during turbo.", last + 1, frame - 1)
    end
    local changed = write_changes(scenario, frame, went_back)
    if config.screenshots == "changes" and changed
        or config.screenshots == "interval" and scenario.frames % config.screenshot_interval == 0 then
        client.screenshot(("%s/screenshots/%d.png"):format(scenario.folder, frame))
    end
    if config.marker_key then
        watch_marker_key(scenario, frame)
    end
    scenario.last_frame, scenario.frames = frame, scenario.frames + 1
end

local function finish(scenario)
    local file <close> = scenario.file
    if scenario.last_frame then
        put(file, scenario.path, scenario.last_frame .. "\n")
    end
    say("Recorded %d frames in %d rows to %s.", scenario.frames, scenario.rows, scenario.folder)
end

local scenario = start()
-- The file is closed already if this is called twice.
event.onexit(function()
    if io.type(scenario.file) == "file" then
        finish(scenario)
    end
end)
while true do
    record_frame(scenario)
    emu.frameadvance()
end
