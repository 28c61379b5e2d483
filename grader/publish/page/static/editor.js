// CodeMirror, set up for a beginner's Python.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { _ } from "./text.js";

const INDENT = "    ";

export function createEditor({ code, onChange, onRun }) {
  const keys = [
    { key: "Mod-Enter", run: () => (onRun(), true) },
    // CodeMirror itself lets Tab leave the editor just after Esc.
    { key: "Tab", run: indent, shift: indentLess },
  ];
  const view = new EditorView({
    doc: code,
    extensions: [
      python(),
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      highlightActiveLine(),
      // A no-break space, pasted from a slide, looks like a space and is a syntax error.
      highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
      history(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      indentUnit.of(INDENT),
      keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorState.phrases.of({ "Control character": _("Invisible character") }),
      EditorView.contentAttributes.of({ "aria-label": _("Your code"), "aria-describedby": "editor-keys" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  return {
    node: view.dom,
    code: () => view.state.doc.toString(),
    replace(insert) {
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
    focus: () => view.focus(),
    destroy: () => view.destroy(),
  };
}

/** Indents the line or the selection; after code on the same line, moves to the next tab stop. */
function indent(view) {
  const { empty, head } = view.state.selection.main;
  const before = view.state.sliceDoc(view.state.doc.lineAt(head).from, head);
  if (!empty || !before.trim()) return indentMore(view);
  view.dispatch(view.state.replaceSelection(INDENT.slice(before.length % INDENT.length)));
  return true;
}
