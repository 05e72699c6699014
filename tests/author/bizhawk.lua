-- A stand-in for the part of BizHawk's Lua API that the recorder uses.
--
--     lua5.4 bizhawk.lua FOLDER/record-scenario.lua SYSTEM 'SESSION'
--
-- The script runs for its first frame, and then SESSION is run, with the functions of `session` below. It follows
-- these files of BizHawk's:
--   LuaLibraries.cs            a script is a coroutine whose chunk is named "main"; frameadvance yields
--   LuaSandbox.cs              it runs in its own folder (so the caller of this file changes to that)
--   LuaConsole.cs              turbo can run frames without resuming it
--   MemoryLuaLibrary.cs        the list of domains counts from 0
--   MemoryApi.cs               an unknown domain means the current one, and a read past the end gives 0; each only logs
--   InputLuaLibrary.cs         input.get has only the keys that are down
--   VSystemID.cs, RetroAchievements.Memory.cs   the names of systems and domains

local SYSTEMS = {
    GBA = { { "System Bus", 0x10000000 }, { "IWRAM", 0x8000 }, { "EWRAM", 0x40000 }, { "SRAM", 0x8000 } },
    GB = { { "System Bus", 0x10000 }, { "WRAM", 0x2000 } },
    GBC = { { "System Bus", 0x10000 }, { "WRAM", 0x8000 }, { "CartRAM", 0x8000 } },
    NES = { { "System Bus", 0x10000 }, { "RAM", 0x800 } },
    SNES = { { "System Bus", 0x1000000 }, { "WRAM", 0x20000 }, { "CARTRAM", 0x2000 }, { "SA1 IRAM", 0x800 } },
    GEN = { { "M68K BUS", 0x1000000 }, { "68K RAM", 0x10000 }, { "SRAM", 0x4000 } },
    PSX = { { "MainRAM", 0x200000 }, { "DCache", 0x400 } },
    SMS = { { "System Bus", 0x10000 }, { "Main RAM", 0x2000 } },
    NULL = {},
}

local script_path, system, session_text = ...
local domains, names = {}, {}
for index, domain in ipairs(SYSTEMS[system]) do
    names[index - 1] = domain[1]
    domains[domain[1]] = { size = domain[2], bytes = {} }
end
local frame, keys, exit_handlers = 100, {}, {}

local function complain(message)
    io.stderr:write("BizHawk: ", message, "\n")
end

local function domain_or_current(name)
    if name and not domains[name] then
        complain("no domain " .. name)
    end
    return domains[name] or domains[names[0]]
end

local function reader(size)
    return function(address, name)
        local domain, value = domain_or_current(name), 0
        if address < 0 or address + size > domain.size then
            complain("read outside a domain at " .. address)
            return 0
        end
        for place = 0, size - 1 do
            value = value | (domain.bytes[address + place] or 0) << 8 * place
        end
        return value
    end
end

memory = {
    read_u8 = reader(1),
    read_u16_le = reader(2),
    read_u32_le = reader(4),
    getmemorydomainlist = function() return names end,
    getmemorydomainsize = function(name) return domain_or_current(name).size end,
    getcurrentmemorydomain = function() return names[0] end,
}
emu = {
    framecount = function() return frame end,
    frameadvance = coroutine.yield,
    getsystemid = function() return system end,
}
event = { onexit = function(handler) table.insert(exit_handlers, handler) end }
input = { get = function() return keys end }
client = {
    screenshot = function(path)
        assert(io.open(path, "wb")):write("picture of ", frame):close()
    end,
}

local source = assert(io.open(script_path)):read("a")
local script = coroutine.create(assert(load(source, "main")))

local function resume()
    local ok, message = coroutine.resume(script)
    if not ok then
        io.stderr:write(message, "\n")
        os.exit(1)
    end
end

local session = {
    poke = function(name, address, ...)
        for place, byte in ipairs({ ... }) do
            domains[name].bytes[address + place - 1] = byte
        end
    end,
    run = function(frames)
        for _ = 1, frames do
            frame = frame + 1
            resume()
        end
    end,
    -- A loaded state, or turbo.
    jump_to = function(number) frame = number end,
    hold = function(key) keys = { [key or ""] = key and true } end,
    -- Without flushing anything.
    crash = function() os.execute("kill -9 $PPID") end,
}

resume()
assert(load(session_text, "session", "t", session))()
for _, handler in ipairs(exit_handlers) do
    handler()
end
