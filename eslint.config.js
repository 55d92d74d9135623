import js from '@eslint/js';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What the tests put into the page for their own bodies. */
const inPage = 'attach control failure filter gl gpu grid makeTexture read snapshot stream'.split(
  ' ',
);

export default ts.config(
  { ignores: ['build*/', 'subprojects/', 'src/web/rows.ts'] },
  js.configs.recommended,
  {
    files: ['src/web/**/*.ts', 'examples/web/*.js'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { globals: globals.browser, parserOptions: { projectService: true } },
  },
  {
    files: ['tests/**/*.{js,cjs}'],
    languageOptions: {
      globals: {
        ...globals.browser,
        ...globals.node,
        tf: false,
        ...Object.fromEntries(inPage.map((name) => [name, false])),
      },
    },
  },
);
