// Reads one frame: its visible content as HTML, and the things in it that can be acted on.
() => {
  const UNSEEN = /^(script|style|noscript|template|link|datalist)$/;
  const EMPTY = /^(area|br|col|embed|hr|img|meta|source|track|wbr)$/;
  const KEPT = /^(alt|title|aria-label|role|class|colspan|rowspan|start|reversed|type|value|datetime|width|alttext|encoding|linethickness|name|property|content|action|method|enctype|for|id|data-src)$/;
  const TABLE_ROLES = { table: "table", grid: "table", row: "tr", cell: "td", gridcell: "td", columnheader: "th", rowheader: "th" };
  const BUTTONS = "button, summary, input:is([type=submit], [type=button], [type=image], [type=reset])";
  const TICKS = "input:is([type=checkbox], [type=radio])";
  const FIELDS = "input, textarea, [contenteditable=''], [contenteditable=true]";
  const CLICKED = "a[href], [onclick], [role=button], [role=link], [role=tab], [role=option], [role=menuitem], [role=checkbox], [role=switch], [role=combobox]";

  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const escape = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const textOf = (element) => tidy(element?.innerText ?? element?.textContent);
  const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true });

  function childrenOf(element) {
    const slotted = element.localName === "slot" ? element.assignedNodes() : [];
    return slotted.length ? slotted : [...(element.shadowRoot || element).childNodes];
  }

  function kindOf(element) {
    if (element.matches(BUTTONS)) return "button";
    if (element.matches(TICKS)) return "tick";
    if (element.matches("select")) return "list";
    if (element.matches(FIELDS)) return "field";
    if (element.matches("a[href]")) return "link";
    const points = (each) => each && getComputedStyle(each).cursor === "pointer";
    const isClicked = element.matches(CLICKED) || element.onclick;
    return isClicked || (points(element) && !points(element.parentElement)) ? "button" : "";
  }

  // What a person might call it. The first name is the one that the page's text shows.
  function namesOf(element, kind) {
    const given = (...names) => names.map((name) => element.getAttribute(name));
    const root = element.getRootNode();
    const labelledBy = tidy(element.getAttribute("aria-labelledby")).split(" ");
    const labels = [...(element.labels || []), ...labelledBy.map((id) => root.getElementById(id))];
    const ownWords = (label) =>
      label && [...label.childNodes].filter((node) => !node.contains(element)).map((node) => node.textContent).join("");
    const names = [...labels.map(ownWords), ...given("aria-label", "placeholder", "title", "alt")];
    if (kind === "button" || kind === "link") {
      names.unshift(element.localName === "input" ? element.value : textOf(element));
      names.push(element.querySelector("[alt]")?.alt, ...given("name", "id", "type", "class"));
    } else {
      const beside = kind === "tick" ? element.nextSibling : element.previousSibling;
      const cell = element.closest("td")?.previousElementSibling;
      const near = [beside, kind === "tick" ? null : element.previousElementSibling, cell];
      const isText = (node) => node && !node.matches?.(`select, ${BUTTONS}, ${FIELDS}`);
      names.push(...near.filter(isText).map((node) => tidy(node.textContent)).filter((text) => text.length < 50));
      names.push(...given("name", "id"));
    }
    return [...new Set([...names.map(tidy).filter(Boolean), kind])].map((name) => name.slice(0, 300));
  }

  function controlText(element, kind) {
    const name = namesOf(element, kind)[0];
    if (kind === "tick") return `[${element.checked ? "x" : " "}] ${element.labels.length || tidy(element.nextSibling?.textContent) ? "" : name}`;
    if (kind === "field") return `[field: ${name} = '${element.value ?? textOf(element)}']`;
    if (kind === "button") return `[button: ${name}${element.disabled ? " (disabled)" : ""}]`;
    const labels = (options) => [...options].map((option) => tidy(option.label)).join(" | ");
    return `[list: ${name} = '${labels(element.selectedOptions)}', from: ${labels(element.options)}]`;
  }

  // Only what can carry a meaning, as the page's style sheets have really set it.
  function lookOf(element, style) {
    const names = ["vertical-align", "white-space"];
    if (!element.closest("a")) names.push("text-decoration-line");
    if (element.matches("td, th, tr, li, span, font, p")) {
      names.push("background-color");
      if (style.color !== getComputedStyle(element.parentElement || element).color) names.push("color");
    }
    if (!element.querySelector(":scope > :is(div, p, ul, table)") && style.display === "block") {
      const indents = ["padding-left", "margin-left", "text-indent"];
      names.push(...indents.filter((name) => parseFloat(style.getPropertyValue(name)) < 200));
    }
    const pairs = names.map((name) => [name, style.getPropertyValue(name)]);
    return pairs.filter(([, value]) => !/^(baseline|normal|none|0px|rgba\(0, 0, 0, 0\))$/.test(value)).map((pair) => pair.join(":")).join(";");
  }

  function tagOf(element, style, inGrid) {
    const role = TABLE_ROLES[element.getAttribute("role")];
    const isPlain = element.matches("div, span") || element.localName.includes("-");
    if (isPlain && (role === "table" || (role && inGrid))) return role;
    if (isPlain && inGrid) return "";
    if (!isPlain) return element.localName;
    return /^(inline|contents)/.test(style.display) || element.parentElement?.closest("p") ? "span" : "div";
  }

  // With `asForms`, forms and links stay HTML. Any other control is written as what the model can act on.
  function write(node, options, inGrid) {
    if (node.nodeType === Node.TEXT_NODE) return escape(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(node.localName)) return "";
    if (node.localName === "math" || node.localName === "title") return node.outerHTML;
    const staysHtml = options.asForms && node.closest("form, a[href]");
    if (staysHtml && node.matches("input, select, textarea, button")) {
      return node.type === "hidden" || isDrawn(node) ? node.outerHTML : "";
    }
    const style = getComputedStyle(node);
    const isHidden = style.display === "none" || style.visibility === "hidden";
    if (isHidden && !node.matches("head, head *, source, .mwe-math-mathml-a11y")) return "";
    const kind = staysHtml ? "" : kindOf(node);
    if (node.matches("input, select, textarea") || kind === "field") return ` ${escape(controlText(node, kind))} `;

    const tag = tagOf(node, style, inGrid);
    const staysInGrid = tag === "" || (tag !== node.localName && /^(table|tr)$/.test(tag));
    let inside = childrenOf(node).map((child) => write(child, options, staysInGrid)).join("");
    const leadsNowhere = kind === "link" && (!/^(https?|mailto):/.test(node.href) || /^#(\/|!|$)/.test(node.getAttribute("href")));
    const isSmall = () => !node.matches("tr, label") && textOf(node).length < 80 && !node.querySelector("a[href], input, select, button, td");
    if ((kind === "button" || leadsNowhere) && isSmall()) inside = ` ${escape(controlText(node, "button"))} `;
    if (!tag) return inside;

    const given = [...node.attributes].filter(({ name }) => KEPT.test(name)).map(({ name, value }) => [name, value]);
    for (const name of ["href", "src", "data"]) {
      if (typeof node[name] === "string" && /^(https?|mailto):/.test(node[name])) given.push([name, node[name]]);
    }
    given.push(["style", lookOf(node, style)]);
    const start = `<${tag}${given.map(([name, value]) => ` ${name}="${escape(value)}"`).join("")}>`;
    const frame = options.frames.find(([holder]) => holder === node);
    const gap = /^inline-|^block$/.test(style.display) && /^(span|a)$/.test(tag) ? " " : "";
    return `${gap}${start}${EMPTY.test(tag) ? "" : `${inside}</${tag}>`}${gap}${frame ? `<div>${frame[1]}</div>` : ""}`;
  }

  function* elementsIn(parent) {
    for (const element of parent.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
    }
  }

  const found = [];
  return {
    html(options) {
      const root = options.isFrame ? document.body : document.documentElement;
      const html = options.isFrame ? childrenOf(root).map((node) => write(node, options)).join("") : write(root, options);
      return html.slice(0, options.limit);
    },
    // Plain text is listed too, since a script can listen for a click on anything.
    targets() {
      const listed = [];
      for (const element of elementsIn(document.body || document)) {
        if (UNSEEN.test(element.localName) || !isDrawn(element)) continue;
        const kind = kindOf(element);
        const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
        if (!kind && !(hasText && element.textContent.length < 300)) continue;
        const around = element.closest("tr, li, p, form, article") || element.parentElement;
        const isPage = kind === "link" && /^https?:/.test(element.href) && !element.getAttribute("href").startsWith("#");
        listed.push({
          kind: kind || "text",
          names: kind ? namesOf(element, kind) : [textOf(element)],
          url: isPage ? String(element.href) : "",
          near: kind && around?.childElementCount < 50 ? textOf(around).slice(0, 80) : "",
          options: kind === "list" ? [...element.options].map((option) => [tidy(option.label), option.value]) : [],
          disabled: element.matches(":disabled"),
        });
        found.push(element);
      }
      return listed;
    },
    element: (index) => found[index],
  };
}
