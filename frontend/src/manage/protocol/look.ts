/** How YAML looks, in the editor and in a comparison. */

import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { styleNonce } from "../../shell/nonce";

const color = (name: string) => `var(--mantine-color-${name})`;

export const look = [
  EditorView.cspNonce.of(styleNonce),
  yaml(),
  lineNumbers(),
  highlightSpecialChars({ addSpecialChars: /[\u00a0\t]/ }),
  EditorView.lineWrapping,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: color("teal-3") },
      { tag: tags.string, color: color("yellow-2") },
      { tag: [tags.comment, tags.punctuation], color: color("dark-2") },
    ]),
  ),
  EditorView.theme(
    {
      "&": { height: "100%", fontSize: "12.5px", backgroundColor: color("dark-8") },
      "&.cm-focused": { outline: "none" },
      ".cm-scroller": { fontFamily: "var(--mantine-font-family-monospace)", lineHeight: "1.55" },
      // A wrapped line hangs, or its rest would look like a key at the top level.
      ".cm-line, .cm-deletedLine": { paddingLeft: "calc(6px + 8ch)", textIndent: "-8ch" },
      ".cm-content .cm-deletedChunk": { paddingLeft: "0" },
      ".cm-gutters": { backgroundColor: color("dark-8"), color: color("dark-2"), border: "none" },
      ".cm-activeLine": { backgroundColor: "#ffffff0a" },
      ".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)": { backgroundColor: "#fa52522b" },
      ".cm-panels, .cm-tooltip": { backgroundColor: color("dark-5") },
    },
    { dark: true },
  ),
];
