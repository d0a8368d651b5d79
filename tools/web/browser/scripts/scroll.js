// Scrolls a frame. A list that loads on scrolling is often in a box of its own, so each such box moves too.
(to) => {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) => [element, ...(element.shadowRoot ? within(element.shadowRoot) : [])]);
  const isSideways = /left|right/.test(to);
  const [edge, length, overflow] = isSideways ? ["left", "Width", "overflowX"] : ["top", "Height", "overflowY"];
  const moves = (box) => box[`scroll${length}`] > box[`client${length}`] + 50 && /auto|scroll/.test(getComputedStyle(box)[overflow]);
  for (const box of new Set([document.scrollingElement ?? [], within(document).filter(moves)].flat())) {
    const screen = 0.9 * Math.min(box[`client${length}`], window[`inner${length}`]);
    const distances = { down: screen, right: screen, up: -screen, left: -screen, bottom: box.scrollHeight, top: -box.scrollHeight };
    box.scrollBy({ [edge]: distances[to], behavior: "instant" });
  }
}
