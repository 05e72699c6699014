// Prints a NUL and then a cruncheevos module's set as <id>-User.txt, or else why it could not. A module that exports no
// set gives nothing.
import { pathToFileURL } from 'node:url';

const print = process.stdout.write.bind(process.stdout);
const finish = (/** @type {unknown} */ text, status = 0) => print(`\0${text}`, () => process.exit(status));
process.stdout.write = process.stderr.write.bind(process.stderr);

try {
    const exported = (await import(pathToFileURL(process.argv[1]).href)).default;
    const set = await (typeof exported === 'function' ? exported() : exported);
    finish(set?.achievements ? set : '');
} catch (error) {
    finish(error, 1);
}
