// Says whether a page is still at work, and gives the start of its text.
() => {
  const SPINNERS = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .spinner, .spinner-border, .loading, .loader";
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    return box.width * box.height > 0 && box.top < innerHeight && box.bottom > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  };
  return {
    is_changing: Boolean(window.__isChanging?.()),
    is_busy: document.readyState === "loading" || [...document.querySelectorAll(SPINNERS)].some(isInView),
    text: document.body?.innerText?.slice(0, 3000) ?? "",
    has_media: Boolean(document.querySelector("frame, iframe, img, svg, canvas, embed, object")),
  };
}
