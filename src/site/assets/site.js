// The copy buttons. Every page can be read without them.

for (const button of document.querySelectorAll(".copyable button")) {
  if (!(button instanceof HTMLElement)) continue;
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = "Copied";
  });
}
