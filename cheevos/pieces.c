#include "cheevos/pieces.h"

static const char *const kind_names[] = {"achievement", "leaderboard", "presence"};

static bool add(rtr_pieces *pieces, rtr_piece piece)
{
    return !piece.logic->conditions.count || RTR_ARRAY_PUSH(*pieces, piece);
}

static bool add_board(rtr_pieces *pieces, const rtr_leaderboard *board, size_t index)
{
    rtr_piece piece = {.kind = RTR_ENTRY_LEADERBOARD, .asset = &board->asset, .index = index};
    for (; piece.part < RTR_BOARD_PART_COUNT; piece.part++) {
        piece.logic = &board->parts[piece.part];
        piece.is_value = piece.part >= RTR_BOARD_VALUE;
        if (!add(pieces, piece))
            return false;
    }
    return true;
}

static bool add_display(rtr_pieces *pieces, const rtr_display *display, size_t index)
{
    rtr_piece piece = {.logic = &display->condition, .kind = RTR_ENTRY_PRESENCE, .index = index};
    if (!add(pieces, piece))
        return false;
    for (piece.is_value = true; piece.part < display->parts.count; piece.part++) {
        piece.logic = &display->parts.items[piece.part].value;
        piece.macro += display->parts.items[piece.part].kind != RTR_PART_TEXT;
        if (!add(pieces, piece))
            return false;
    }
    return true;
}

bool rtr_set_list_pieces(const rtr_set *set, rtr_pieces *pieces, rtr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < set->achievements.count; i++) {
        const rtr_achievement *achievement = &set->achievements.items[i];
        ok = add(pieces, (rtr_piece){.logic = &achievement->trigger, .asset = &achievement->asset, .index = i});
    }
    for (size_t i = 0; ok && i < set->leaderboards.count; i++)
        ok = add_board(pieces, &set->leaderboards.items[i], i);
    for (size_t i = 0; ok && i < set->presence.displays.count; i++)
        ok = add_display(pieces, &set->presence.displays.items[i], i);
    return ok || rtr_fail_memory(error);
}

void rtr_piece_put_name(const rtr_piece *piece, rtr_buffer *text)
{
    if (piece->asset)
        rtr_buffer_printf(text, "%s %u", kind_names[piece->kind], piece->asset->id);
    else
        rtr_buffer_printf(text, "presence display %zu", piece->index + 1);
    if (piece->kind == RTR_ENTRY_LEADERBOARD)
        rtr_buffer_printf(text, " %s", rtr_board_part_name((rtr_board_part)piece->part));
    if (piece->macro)
        rtr_buffer_printf(text, " macro %zu", piece->macro);
}

void rtr_condition_put(const rtr_logic *logic, const rtr_condition *condition, rtr_buffer *text)
{
    rtr_buffer_printf(text, "condition %zu (%.*s)", rtr_condition_number(logic, condition), (int)condition->length,
                      logic->text + condition->offset);
}

static size_t column_of(const rtr_piece *piece, const rtr_condition *condition)
{
    size_t column = piece->logic->origin.column;
    return column && condition ? column + condition->offset : column;
}

void rtr_piece_put_place(const rtr_piece *piece, const rtr_condition *condition, rtr_buffer *text)
{
    rtr_origin origin = piece->logic->origin;
    rtr_buffer_printf(text, "%s", origin.file);
    if (origin.line)
        rtr_buffer_printf(text, ":%zu", origin.line);
    if (origin.line && origin.column)
        rtr_buffer_printf(text, ":%zu", column_of(piece, condition));
}

static void set_unless_zero(json_t *object, const char *key, size_t number)
{
    if (number)
        json_object_set_new(object, key, json_integer((json_int_t)number));
}

json_t *rtr_piece_json(const rtr_piece *piece, const rtr_condition *condition)
{
    const rtr_logic *logic = piece->logic;
    const rtr_asset *asset = piece->asset;
    json_t *json =
        json_pack("{so? ss so so}", "id", asset ? json_integer(asset->id) : NULL, "entry", kind_names[piece->kind],
                  "title", rtr_json_string(asset ? asset->title : NULL), "file", rtr_json_string(logic->origin.file));
    set_unless_zero(json, "line", logic->origin.line);
    set_unless_zero(json, "column", column_of(piece, condition));
    if (piece->kind == RTR_ENTRY_LEADERBOARD)
        json_object_set_new(json, "part", json_string(rtr_board_part_name((rtr_board_part)piece->part)));
    set_unless_zero(json, "display", asset ? 0 : piece->index + 1);
    set_unless_zero(json, "macro", piece->macro);
    if (!condition)
        return json;
    set_unless_zero(json, "condition", rtr_condition_number(logic, condition));
    json_object_set_new(json, "group", json_integer(condition->group));
    json_object_set_new(json, "text", rtr_json_text(logic->text + condition->offset, condition->length));
    return json;
}
