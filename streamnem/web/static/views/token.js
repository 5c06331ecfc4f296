// Asking for the service's token.

import { fill, h } from "../dom.js";

export default function askForToken(main, wasWrong) {
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  return new Promise((resolve) => {
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(input.value.trim());
    };
    const form = h(
      "form.card.stack.token",
      { onsubmit },
      h("h1", "This service needs its token"),
      h(
        "p.hint",
        "It is the value of ",
        h("code", "STREAMNEM_TOKEN"),
        " where the service runs. This tab keeps it until it is closed.",
      ),
      h("label", "Token", input),
      wasWrong && h("p.note.bad", { role: "alert" }, "That token is wrong."),
      h("button.primary", "Unlock"),
    );
    fill(main, form);
    input.focus();
  });
}
