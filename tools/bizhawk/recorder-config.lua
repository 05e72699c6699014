-- Settings for record-scenario.lua. Give each recording its own name.
return {
    name = "first-recording",
    description = "",
    game = "",

    -- These are optional.
    -- console = "GBA",          -- GBA, GB, GBC, NES, SNES, MD, PS1 or raw; by default, the one that is running
    -- memory_domain = "RAM",    -- for "raw": the BizHawk domain that addresses are offsets in
    -- screenshots = "interval", -- "interval", "changes" (on every row) or "off"
    -- screenshot_interval = 30, -- in frames
    -- out_root = "scenarios",   -- where scenario folders go
    -- marker_key = "M",         -- a key that marks the frame as marker-1, marker-2 and so on
}
