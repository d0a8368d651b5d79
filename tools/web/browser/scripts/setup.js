// Runs before a page's own scripts. It lets us ask whether the page is still about to change, and read all of it.
(() => {
  const LONGEST_TIMER = 3000;
  const timers = new Set();
  const { setTimeout, clearTimeout } = window;
  let changed = performance.now();

  window.setTimeout = (work, delay, ...values) => {
    const timer = setTimeout(work, delay, ...values);
    if (!(delay > LONGEST_TIMER)) {
      timers.add(timer);
      setTimeout(() => timers.delete(timer), delay);
    }
    return timer;
  };
  window.clearTimeout = (timer) => {
    timers.delete(timer);
    clearTimeout(timer);
  };
  const expectFile = ({ target }) => target.closest?.("a[download]") && window.setTimeout(() => {}, LONGEST_TIMER);
  addEventListener("click", expectFile, true);
  new MutationObserver(() => (changed = performance.now())).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
  });
  Object.defineProperty(window, "__isChanging", {
    value: () => timers.size > 0 || performance.now() - changed < 300,
  });

  // A closed shadow tree is shown to people, so we must read it too.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, { ...options, mode: "open" });
  };
  // We cannot read Chromium's PDF viewer. With this type, opening the PDF downloads it.
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) =>
    createObjectURL(blob.type?.startsWith("application/pdf") ? blob.slice(0, blob.size, "application/octet-stream") : blob);
})();
