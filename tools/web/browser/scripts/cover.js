// Describes what lies in front of an element's middle, or returns "" if nothing does.
(element) => {
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const parentOf = (node) => node.assignedSlot || node.parentElement || node.getRootNode().host;
  const ancestors = (node) => (node ? [node, ...ancestors(parentOf(node))] : []);
  const textOf = (node) => tidy(node.innerText) || tidy([...(node.shadowRoot?.children ?? [])].filter((child) => child.checkVisibility()).map(textOf).join(" "));

  const box = element.getBoundingClientRect();
  const point = [box.x + box.width / 2, box.y + box.height / 2];
  let hit = document.elementFromPoint(...point);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(...point)) && inner !== hit; ) hit = inner;

  const [own, front] = [ancestors(element), ancestors(hit)];
  const isOwn = front.some((node) => node === element || node.control === element || node === element.ownerSVGElement);
  const layer = front.findLast((node) => !own.includes(node));
  if (isOwn || !layer) return "";
  // The dark layer behind a dialog has no text of its own.
  const dialogs = [...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog]")];
  const text = textOf(layer) || dialogs.filter((dialog) => dialog.checkVisibility() && !own.includes(dialog)).map(textOf).join(" ");
  if (text) return `"${text.length > 200 ? `${text.slice(0, 100)} ... ${text.slice(-100)}` : text}"`;
  return hit.localName === "iframe" ? `the frame "${tidy(hit.title || hit.src).slice(0, 100)}"` : "a layer with no text";
}
