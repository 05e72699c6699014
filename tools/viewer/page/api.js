// The server's routes and what they answer.

/**
 * @typedef {import('./format.js').Reading} Reading
 * @typedef {import('./notices.js').Notice} Notice
 * @typedef {{ name: string, state?: string, first_frame?: number, last_frame?: number, frame_rate?: string,
 *     kind?: string, description?: string, error?: string, notice?: Notice }} Summary
 * @typedef {{ address: number, bytes: number, size: string, label: string, text: string, recorded: boolean }} Note
 * @typedef {{ name: string, kind: string, clock: string, bytes: number,
 *     ranges?: { address: number, size: number }[] }} Column
 * @typedef {{ revision: string, version: string, state: string, first_frame: number, last_frame: number,
 *     properties: Record<string, string>, markers: Record<string, number>, columns: Column[], notes: Note[],
 *     kind: string, meaning: string, description: string, notices: Notice[], fixed_markers: string[],
 *     map: { console: string | null, title: string, buttons: Record<string, number> },
 *     set: import('./subjects.js').SetInfo }} Info
 * @typedef {{ values: Record<string, [number, Reading][]>, errors: Record<string, string> }
 *     & import('./subjects.js').SetFrames} Frames
 * @typedef {{ from: number, step: number, buckets: ([least: number, most: number, bits: number] | null)[],
 *     texts?: import('./subjects.js').Texts }} Plot
 * @typedef {{ done: number, total: number }} Progress The total is 0 when it is not known.
 * @typedef {Record<string, string | number | string[] | undefined>} Query
 */

/** `returns` counts the times that the server has come back, after which whatever failed is worth asking again. */
export const connection = { isLost: false, returns: 0 };

/** @param {string} route @param {Query} query */
function addressOf(route, query) {
    const words = new URLSearchParams();
    for (const [key, values] of Object.entries(query))
        for (const value of [values ?? []].flat()) words.append(key, String(value));
    return `/api/${route}?${words}`;
}

/** @param {string} route @param {Query} query @param {string} [method] */
export async function request(route, query, method) {
    const response = await fetch(addressOf(route, query), { method }).catch(() => {
        connection.isLost = true;
        throw new Error('The viewer has stopped.');
    });
    if (connection.isLost) connection.returns++;
    connection.isLost = false;
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
}

/**
 * Asks until the server's job is done. Undefined if it was given up.
 * @param {string} route @param {Query} query @param {(progress: Progress) => boolean} isStillWanted
 */
export async function requestJob(route, query, isStillWanted) {
    for (;;) {
        const response = await request(route, query);
        if (response.status !== 202) return response;
        if (!isStillWanted(await response.json())) return undefined;
    }
}

/** Undefined for an answer with no body. @param {string} route @param {Query} query @returns {Promise<any>} */
export async function get(route, query) {
    const response = await request(route, query);
    return response.status === 204 ? undefined : response.json();
}

/**
 * The entry of a history that holds at the frame.
 * @template T
 * @param {[number, T][] | undefined} history
 * @param {number} frame
 */
export const entryAt = (history, frame) => history?.findLast(([since]) => since <= frame);
