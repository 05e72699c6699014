// The Set tab: choosing an entry or pasting logic, and the parts that show it.
import { make, setText, whenChanged } from '../dom.js';
import { addKeys } from '../keys.js';
import { goTo, session, update } from '../session.js';
import { LOGIC, PRESENCE_TEXT, chosenSubject, subjectKey, subjectsIn } from '../subjects.js';
import { goToChange } from '../transport.js';
import { conditionTable, paintConditions } from './conditions.js';
import { offerList, paintOverview, tallyList, tallyRow } from './set-overview.js';
import { paintSummary, subjectSummary } from './subject-summary.js';

const GROUPS = { achievement: 'Achievements', leaderboard: 'Leaderboards', presence: 'Presence' };

const choice = make('select', { id: 'achievement-choice', ariaLabel: 'Achievement, leaderboard or presence' });
const logicField = make('input', {
    id: 'logic',
    type: 'search',
    className: 'code',
    placeholder: 'Paste a trigger to try',
    ariaLabel: 'A trigger or leaderboard to try',
    autocomplete: 'off',
    spellcheck: false,
});
const failure = make('p', { className: 'bad' });
/** @type {string | undefined} What to go back to when the pasted logic is cleared. */
let keyBeforeTrial;
/** @type {import('../subjects.js').SetInfo | undefined} */
let listedSet;
/** @type {[kind: string, key: string, label: string][]} */
let options = [];

/** @param {import('../subjects.js').Subject} subject */
function labelOf({ name, id, problem, disabled, unknown, triggered_frame: frame, submitted, findings }) {
    const signs = [
        (problem || disabled) && '✕',
        (typeof frame === 'number' || submitted) && '✓',
        unknown && '?',
        findings.length > 0 && '⚠',
    ];
    return [...signs, name, id !== undefined && `(${id})`].filter(Boolean).join(' ');
}

/** A subject that is not among the set's has an option of its own, so that no other seems to be chosen. */
const strayLabel = () => {
    const key = subjectKey();
    if (!key || options.some(([, each]) => each === key)) return '';
    return key.startsWith(LOGIC) ? 'Pasted logic' : `${key} is not in the set`;
};

const buildChoice = whenChanged(() => {
    const groups = Object.entries(GROUPS).map(([kind, label]) => {
        const own = options.filter(([each]) => each === kind);
        return make('optgroup', { label }, ...own.map(([, key, text]) => new Option(text, key)));
    });
    const stray = strayLabel() ? [new Option(strayLabel(), '')] : [];
    choice.replaceChildren(...stray, ...groups.filter((group) => group.childElementCount));
    choice.hidden = !options.length;
});

let optionsText = '';

function paintChoice() {
    const { set } = session.sides[0].info;
    if (set !== listedSet) {
        listedSet = set;
        options = subjectsIn(set).map((subject) => [subject.kind, subject.key, labelOf(subject)]);
        optionsText = JSON.stringify(options);
    }
    buildChoice(optionsText, strayLabel());
    const key = subjectKey() ?? '';
    const value = strayLabel() ? '' : key;
    if (choice.value !== value) choice.value = value;
    if (document.activeElement !== logicField) logicField.value = key.startsWith(LOGIC) ? key.slice(LOGIC.length) : '';
}

choice.onchange = () => {
    choice.blur();
    update({ achievement: choice.value });
};

logicField.oninput = () => {
    // Logic is often copied out of a file with its quotes.
    const logic = logicField.value.trim().replace(/^"(.*)"$/, '$1');
    if (!session.achievement?.startsWith(LOGIC)) keyBeforeTrial = session.achievement;
    update({ achievement: logic ? LOGIC + logic : keyBeforeTrial });
};
logicField.addEventListener('keydown', ({ key }) => key === 'Enter' && logicField.blur());

function goToOutcome() {
    const { triggered_frame: frame, submitted } = chosenSubject() ?? {};
    goTo(frame ?? submitted?.frame, 'It has no certain trigger or submission in this trace.');
}

addKeys('T', 'The frame on which the achievement triggers, or the leaderboard first submits', { t: goToOutcome });
addKeys('P, Shift+P', "Rich presence's next and previous change", {
    p: ({ shiftKey }) => goToChange(PRESENCE_TEXT, shiftKey, 'Rich presence'),
});

/** @type {import('../tabs.js').Panel} */
export const achievementPanel = {
    id: 'set',
    title: 'Set',
    isIdle() {
        const { set, columns } = session.sides[0].info;
        const { files, offers, problems, unread } = set;
        if (columns.some(({ clock }) => clock === 'instruction')) return true;
        return session.achievement === undefined && [files, offers, problems, unread].every((list) => !list.length);
    },
    parts: [
        make('div', { id: 'set-tools' }, choice, logicField),
        offerList,
        tallyRow,
        tallyList,
        subjectSummary,
        failure,
        make('div', { id: 'condition-box', className: 'scroll' }, conditionTable),
    ],
    paint() {
        paintChoice();
        paintOverview();
        paintSummary();
        setText(failure, paintConditions() ?? '');
    },
};
