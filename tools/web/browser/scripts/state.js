// Says whether a page is still at work, and whether it shows anything.
() => {
  const SPINNERS = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .spinner, .spinner-border, .loading, .loader";
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    return box.width * box.height > 0 && box.top < innerHeight && box.bottom > 0 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  };
  // "Loading more" at the end of a feed waits until it is scrolled to, so only what is in view counts.
  const notices = [];
  for (const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT); notices.length < 20 && texts.nextNode(); ) {
    const { data, parentElement } = texts.currentNode;
    if (/loading|wait/i.test(data) && isInView(parentElement)) notices.push(parentElement.innerText?.slice(0, 3000));
  }
  return {
    is_changing: Boolean(window.__isChanging?.()),
    is_busy: document.readyState === "loading" || [...document.querySelectorAll(SPINNERS)].some(isInView),
    notices: notices.join("\n"),
    has_text: Boolean(document.body?.innerText?.trim()),
    has_media: Boolean(document.querySelector("frame, iframe, img, svg, canvas, embed, object")),
  };
}
