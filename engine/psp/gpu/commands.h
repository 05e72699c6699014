/* Display-list commands and the values of their fields. A word is an 8-bit command over a 24-bit argument. */
#ifndef RTR_ENGINE_PSP_GPU_COMMANDS_H
#define RTR_ENGINE_PSP_GPU_COMMANDS_H

enum { GE_COMMAND_COUNT = 256, GE_COMMAND_SHIFT = 24, GE_ARGUMENT_MASK = 0xffffff };

/* Where a name stands for a run of commands, the comment gives its layout. */
enum ge_command {
    GE_NOP = 0x00,
    GE_VERTEX_ADDRESS = 0x01,
    GE_INDEX_ADDRESS = 0x02,
    GE_PRIMITIVE = 0x04,
    GE_BEZIER = 0x05,
    GE_SPLINE = 0x06,
    GE_BOUNDING_BOX = 0x07,
    GE_JUMP = 0x08,
    GE_JUMP_IF_HIDDEN = 0x09,
    GE_CALL = 0x0a,
    GE_RETURN = 0x0b,
    GE_END = 0x0c,
    GE_SIGNAL = 0x0e,
    GE_FINISH = 0x0f,
    GE_BASE = 0x10,
    GE_VERTEX_TYPE = 0x12,
    GE_OFFSET = 0x13,
    GE_ORIGIN = 0x14,
    GE_REGION_START = 0x15,
    GE_REGION_END = 0x16,
    GE_ENABLE_LIGHTING = 0x17,
    GE_ENABLE_LIGHT = 0x18, /* 4 lights */
    GE_ENABLE_DEPTH_CLAMP = 0x1c,
    GE_ENABLE_CULL = 0x1d,
    GE_ENABLE_TEXTURE = 0x1e,
    GE_ENABLE_FOG = 0x1f,
    GE_ENABLE_DITHER = 0x20,
    GE_ENABLE_BLEND = 0x21,
    GE_ENABLE_ALPHA_TEST = 0x22,
    GE_ENABLE_DEPTH_TEST = 0x23,
    GE_ENABLE_STENCIL_TEST = 0x24,
    GE_ENABLE_COLOR_TEST = 0x27,
    GE_ENABLE_LOGIC = 0x28,
    GE_BONE_INDEX = 0x2a,
    GE_BONE_DATA = 0x2b,
    GE_MORPH_WEIGHT = 0x2c, /* 8 targets */
    GE_PATCH_DIVISION = 0x36,
    GE_PATCH_PRIMITIVE = 0x37,
    GE_PATCH_FACING = 0x38,
    GE_WORLD_INDEX = 0x3a,
    GE_WORLD_DATA = 0x3b,
    GE_VIEW_INDEX = 0x3c,
    GE_VIEW_DATA = 0x3d,
    GE_PROJECTION_INDEX = 0x3e,
    GE_PROJECTION_DATA = 0x3f,
    GE_TEXTURE_MATRIX_INDEX = 0x40,
    GE_TEXTURE_MATRIX_DATA = 0x41,
    GE_VIEWPORT_SCALE = 0x42,  /* x, y, z */
    GE_VIEWPORT_CENTER = 0x45, /* x, y, z */
    GE_TEXTURE_SCALE = 0x48,   /* u, v */
    GE_TEXTURE_OFFSET = 0x4a,  /* u, v */
    GE_SCREEN_OFFSET = 0x4c,   /* x, y */
    GE_SMOOTH_SHADING = 0x50,
    GE_REVERSE_NORMALS = 0x51,
    GE_MATERIAL_FROM_VERTEX = 0x53,
    GE_MATERIAL_EMISSIVE = 0x54,
    GE_MATERIAL_COLOR = 0x55, /* ambient, diffuse, specular */
    GE_MATERIAL_ALPHA = 0x58,
    GE_SPECULAR_POWER = 0x5b,
    GE_AMBIENT_COLOR = 0x5c,
    GE_AMBIENT_ALPHA = 0x5d,
    GE_SEPARATE_SPECULAR = 0x5e,
    GE_LIGHT_TYPE = 0x5f,        /* 4 lights */
    GE_LIGHT_POSITION = 0x63,    /* 4 lights of x, y, z */
    GE_LIGHT_DIRECTION = 0x6f,   /* 4 lights of x, y, z */
    GE_LIGHT_ATTENUATION = 0x7b, /* 4 lights of constant, linear, quadratic */
    GE_SPOT_EXPONENT = 0x87,     /* 4 lights */
    GE_SPOT_CUTOFF = 0x8b,       /* 4 lights */
    GE_LIGHT_COLOR = 0x8f,       /* 4 lights of ambient, diffuse, specular */
    GE_CULL_FACE = 0x9b,
    GE_FRAME_ADDRESS = 0x9c,
    GE_FRAME_STRIDE = 0x9d,
    GE_DEPTH_ADDRESS = 0x9e,
    GE_DEPTH_STRIDE = 0x9f,
    GE_TEXTURE_ADDRESS = 0xa0, /* 8 levels */
    GE_TEXTURE_STRIDE = 0xa8,  /* 8 levels */
    GE_CLUT_ADDRESS = 0xb0,
    GE_CLUT_ADDRESS_HIGH = 0xb1,
    GE_TRANSFER_SOURCE = 0xb2,      /* address, stride */
    GE_TRANSFER_DESTINATION = 0xb4, /* address, stride */
    GE_TEXTURE_SIZE = 0xb8,         /* 8 levels */
    GE_TEXTURE_MAPPING = 0xc0,
    GE_ENVIRONMENT_LIGHTS = 0xc1,
    GE_TEXTURE_MODE = 0xc2,
    GE_TEXTURE_FORMAT = 0xc3,
    GE_CLUT_LOAD = 0xc4,
    GE_CLUT_FORMAT = 0xc5,
    GE_TEXTURE_FILTER = 0xc6,
    GE_TEXTURE_WRAP = 0xc7,
    GE_TEXTURE_LEVEL = 0xc8,
    GE_TEXTURE_FUNCTION = 0xc9,
    GE_TEXTURE_BLEND_COLOR = 0xca,
    GE_FOG_END = 0xcd,
    GE_FOG_SLOPE = 0xce,
    GE_FOG_COLOR = 0xcf,
    GE_TEXTURE_SLOPE = 0xd0,
    GE_FRAME_FORMAT = 0xd2,
    GE_CLEAR_MODE = 0xd3,
    GE_SCISSOR_START = 0xd4,
    GE_SCISSOR_END = 0xd5,
    GE_DEPTH_MIN = 0xd6,
    GE_DEPTH_MAX = 0xd7,
    GE_COLOR_TEST = 0xd8,
    GE_COLOR_REFERENCE = 0xd9,
    GE_COLOR_TEST_MASK = 0xda,
    GE_ALPHA_TEST = 0xdb,
    GE_STENCIL_TEST = 0xdc,
    GE_STENCIL_OPERATIONS = 0xdd,
    GE_DEPTH_TEST = 0xde,
    GE_BLEND_MODE = 0xdf,
    GE_BLEND_FIXED = 0xe0, /* source, destination */
    GE_DITHER_ROW = 0xe2,  /* 4 rows */
    GE_LOGIC_OPERATION = 0xe6,
    GE_KEEP_DEPTH = 0xe7,
    GE_KEEP_COLOR = 0xe8,
    GE_KEEP_ALPHA = 0xe9,
    GE_TRANSFER_START = 0xea,
    GE_TRANSFER_SOURCE_POSITION = 0xeb,
    GE_TRANSFER_DESTINATION_POSITION = 0xec,
    GE_TRANSFER_SIZE = 0xee,
    GE_IMMEDIATE_POSITION = 0xf0, /* x, y, z */
    GE_IMMEDIATE_TEXTURE = 0xf3,  /* s, t, q */
    GE_IMMEDIATE_COLOR = 0xf6,
    GE_IMMEDIATE_VERTEX = 0xf7,
    GE_IMMEDIATE_FOG = 0xf8,
    GE_IMMEDIATE_SPECULAR = 0xf9,
};

enum ge_primitive {
    GE_POINTS,
    GE_LINES,
    GE_LINE_STRIP,
    GE_TRIANGLES,
    GE_TRIANGLE_STRIP,
    GE_TRIANGLE_FAN,
    GE_SPRITES,
    GE_CONTINUE, /* more vertices for the previous primitive */
};

/* Red is in the low bits. */
enum ge_format {
    GE_FORMAT_565,
    GE_FORMAT_5551,
    GE_FORMAT_4444,
    GE_FORMAT_8888,
    GE_FORMAT_INDEX_4,
    GE_FORMAT_INDEX_8,
    GE_FORMAT_INDEX_16,
    GE_FORMAT_INDEX_32,
    GE_FORMAT_DXT1,
    GE_FORMAT_DXT3,
    GE_FORMAT_DXT5,
};

enum ge_comparison {
    GE_NEVER,
    GE_ALWAYS,
    GE_EQUAL,
    GE_NOT_EQUAL,
    GE_LESS,
    GE_LESS_OR_EQUAL,
    GE_GREATER,
    GE_GREATER_OR_EQUAL,
};

enum ge_stencil_operation {
    GE_STENCIL_KEEP,
    GE_STENCIL_ZERO,
    GE_STENCIL_REPLACE,
    GE_STENCIL_INVERT,
    GE_STENCIL_INCREMENT,
    GE_STENCIL_DECREMENT,
};

enum ge_texture_function { GE_MODULATE, GE_DECAL, GE_BLEND_WITH_COLOR, GE_REPLACE, GE_ADD };

enum ge_blend_operation {
    GE_BLEND_ADD,
    GE_BLEND_SUBTRACT,
    GE_BLEND_REVERSE_SUBTRACT,
    GE_BLEND_MINIMUM,
    GE_BLEND_MAXIMUM,
    GE_BLEND_DIFFERENCE,
};

/* One more than any but the last is its complement. */
enum ge_blend_factor {
    GE_FACTOR_OTHER_COLOR = 0,
    GE_FACTOR_SOURCE_ALPHA = 2,
    GE_FACTOR_DESTINATION_ALPHA = 4,
    GE_FACTOR_DOUBLE_SOURCE_ALPHA = 6,
    GE_FACTOR_DOUBLE_DESTINATION_ALPHA = 8,
    GE_FACTOR_FIXED = 10,
};

/* Bits of GE_CLEAR_MODE and of GE_VERTEX_TYPE. */
enum { GE_CLEAR_ON = 1, GE_CLEAR_COLOR = 0x100, GE_CLEAR_STENCIL = 0x200, GE_CLEAR_DEPTH = 0x400 };
enum { GE_VERTEX_THROUGH = 1 << 23 };

#endif
