import { program, start } from '../support/support.js';

/** The address of a viewer of these paths. */
export const serve = (context, cwd, ...paths) =>
    start(context, program, ['view', '--port', '0', ...paths], { cwd, stdio: 'pipe' }).line;
