// Writes a cruncheevos module's set as <id>-User.txt, or else why it could not. Descriptor 3 keeps that apart from
// whatever the module prints. A module that exports no set gives nothing.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

try {
    const exported = (await import(pathToFileURL(process.argv[1]).href)).default;
    const set = await (typeof exported === 'function' ? exported() : exported);
    if (set?.achievements) writeFileSync(3, String(set));
} catch (error) {
    writeFileSync(3, String(error));
    process.exitCode = 1;
}
