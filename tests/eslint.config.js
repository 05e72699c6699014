import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['build*/', 'subprojects/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'max-len': ['error', 120],
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    { ignores: ['tools/viewer/page/'], languageOptions: { globals: globals.node } },
    { files: ['tools/viewer/page/**', '{tests,bench}/viewer/**'], languageOptions: { globals: globals.browser } },
    {
        files: ['tools/viewer/page/**'],
        rules: {
            // Notes, titles and names are other people's text.
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property })),
            ],
        },
    },
];
