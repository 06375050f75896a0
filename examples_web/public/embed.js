// Makes the Erlang code blocks of any page runnable; see docs/playground.md. It is a classic script, which needs no
// CORS. Nothing more is fetched until Run is pressed, and the code then runs in a frame of the playground's origin.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const frameUrl = new URL("frame.html", script.src);
  const { selector = "pre:has(> code.language-erlang), pre.language-erlang", theme } = script.dataset;

  /** @param {Element} block */
  function frameFor(block) {
    const frame = Object.assign(document.createElement("iframe"), {
      src: frameUrl.href,
      title: "Erlang code",
    });
    Object.assign(frame.style, {
      display: "block",
      width: "100%",
      height: `${block.clientHeight}px`,
      border: "0",
    });
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== frame.contentWindow || origin !== frameUrl.origin) return;
      if (data.isReady) frame.contentWindow?.postMessage({ source: block.textContent, theme }, origin);
      if (typeof data.height === "number") frame.style.height = `${data.height + 1}px`;
    });
    return frame;
  }

  /** @param {Element} block */
  function addButton(block) {
    const holder = document.createElement("div");
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Run" });
    holder.className = "clause-embed";
    holder.style.position = "relative";
    Object.assign(button.style, {
      position: "absolute",
      top: "8px",
      right: "8px",
      padding: "6px 14px",
      border: "0",
      borderRadius: "7px",
      background: "#c0204b",
      color: "#fff",
      font: "600 13px system-ui, sans-serif",
      cursor: "pointer",
    });
    button.onclick = () => {
      const frame = frameFor(block);
      holder.replaceChildren(frame);
      frame.focus();
    };
    block.replaceWith(holder);
    holder.append(block, button);
  }

  function addButtons() {
    for (const block of document.querySelectorAll(selector))
      if (!block.closest(".clause-embed")) addButton(block);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", addButtons);
  else addButtons();
})();
