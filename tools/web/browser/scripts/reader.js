// Reads one frame: its visible content as HTML, and the things in it that can be acted on.
() => {
  const UNSEEN = /^(script|style|noscript|template|link|datalist)$/;
  const EMPTY = /^(area|br|col|embed|hr|img|meta|source|track|wbr)$/;
  const INLINE = /^(span|a|b|i|u|s|em|strong|small|time|data|abbr|font|cite|mark|output|code)$/;
  const KEPT = /^(alt|title|aria-label|aria-(row|col)(index|span|count)|role|class|colspan|rowspan|start|reversed|type|value|datetime|width|alttext|encoding|linethickness|name|property|content|action|method|enctype|for|id|data-src|(data-)?icon|data-(testid|lucide|feather))$/;
  const BUTTONS = "button, summary, input:is([type=submit], [type=button], [type=image], [type=reset])";
  const TICK_INPUTS = "input:is([type=checkbox], [type=radio])";
  const TICKS = `${TICK_INPUTS}, [role=checkbox], [role=radio], [role=switch], [role=menuitemcheckbox], [role=menuitemradio]`;
  const DROPDOWNS = "[role=combobox], [aria-haspopup=listbox], [role=listbox]";
  const FIELDS = "input, textarea, [contenteditable=''], [contenteditable=true]";
  const OPTIONS = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
  const CLICKED = `a[href], [onclick], [role=button], [role=link], [role=tab], [role=slider], ${OPTIONS}`;
  const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
  const TABLE_PARTS = `tr, [role=row], ${CELLS}`;
  const POINTED_AT = "[aria-label], [title], [alt], [draggable=true], canvas, svg :has(> title)";
  const STATES = { "aria-disabled": "disabled", "aria-pressed": "pressed", "aria-selected": "selected", "aria-expanded": "open" };

  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const escape = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true }) && !isBehindAWidget(element);
  const isText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
  const has = (element, state) => element.getAttribute(state) === "true";
  const isDisabled = (element) => element.matches(":disabled") || has(element, "aria-disabled");

  // A widget may keep a real input or option for forms and screen readers, where no mouse can reach it.
  function isBehindAWidget(element) {
    if (element.matches("input[aria-hidden=true][tabindex='-1']")) return true;
    if (element.matches("[role=option]")) return !element.getBoundingClientRect().width && getComputedStyle(element).display !== "contents";
    if (!element.matches(TICK_INPUTS) || !hasDrawnLabel(element)) return false;
    const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
    return style.pointerEvents === "none" || style.clip !== "auto" || box.width <= 1 || box.right + scrollX < 0;
  }

  function childrenOf(node) {
    const slotted = node.localName === "slot" ? node.assignedNodes() : [];
    return slotted.length ? slotted : [...(node.shadowRoot || node).childNodes];
  }

  // `innerText` lacks what is in a shadow tree or a slot.
  function textOf(node) {
    if (!node || UNSEEN.test(node.localName) || node.nodeType === Node.COMMENT_NODE) return "";
    const isComposed = node.shadowRoot || node.localName === "slot" || node.querySelector?.("slot");
    return tidy(isComposed ? childrenOf(node).map(textOf).join(" ") : (node.innerText ?? node.textContent));
  }

  // A styled checkbox is a hidden input, and its label stands for it.
  const hiddenTickOf = (label) => (label.control?.matches(TICK_INPUTS) && !isDrawn(label.control) ? label.control : null);
  const hasDrawnLabel = (control) => [...(control.labels || [])].some(isDrawn);

  function kindOf(element) {
    if (element.matches(TICKS) || hiddenTickOf(element)) return "tick";
    if (element.matches("select")) return "list";
    if (element.matches(DROPDOWNS) && !element.matches(FIELDS)) return "dropdown";
    if (element.matches(BUTTONS)) return "button";
    if (element.matches(FIELDS)) return "field";
    if (element.matches("a[href]")) return "link";
    if (element.matches(CLICKED) || element.onclick) return "button";
    const points = (node) => node && getComputedStyle(node).cursor === "pointer";
    return points(element) && !points(element.parentElement) && !element.closest("label")?.control ? "button" : "";
  }

  // A widget's field lies deep within it, and its label is often not tied to that field.
  function looseLabelOf(element) {
    for (let box = element; box && box.querySelectorAll("input:not([type=hidden]), select, textarea").length < 2; box = box.parentElement) {
      if (box.previousElementSibling?.matches("label")) return box.previousElementSibling;
    }
  }

  // What a person might call it. The first name is the one that the page's text shows.
  function namesOf(element, kind) {
    const given = (...names) => names.map((name) => element.getAttribute(name));
    const labelledBy = tidy(element.getAttribute("aria-labelledby")).split(" ");
    const labels = [...(element.labels || []), ...labelledBy.map((id) => element.getRootNode().getElementById(id))];
    const ownWords = (label) =>
      label && [...label.childNodes].filter((node) => !node.contains(element)).map((node) => node.textContent).join("");
    const names = [...labels.map(ownWords), ...given("aria-label", "placeholder", "title", "alt")];
    if (!kind || /button|link|tick/.test(kind)) {
      const own = element.matches("input") ? kind === "button" && element.value : textOf(element);
      // A switch's own text may be only "On".
      if (kind === "tick") names.push(own);
      else names.unshift(own);
      names.push(element.querySelector("[alt]")?.alt, element.querySelector("svg title")?.textContent);
    }
    const beside = kind === "tick" ? [element.nextSibling] : [element.previousSibling, element.previousElementSibling];
    const near = [...beside, element.closest("td")?.previousElementSibling, /field|dropdown/.test(kind) && looseLabelOf(element)]
      .filter((node) => node && !node.control && node.nodeType !== Node.COMMENT_NODE && !node.matches?.(`select, ${BUTTONS}, ${FIELDS}, ${DROPDOWNS}`))
      .map((node) => tidy(node.textContent))
      .filter((text) => text.length < 50);
    const technical = given("name", "data-name", "id");
    if (/field|list|dropdown|tick/.test(kind)) names.push(...near, ...technical, kind === "dropdown" && textOf(element));
    else names.push(...technical, ...given("type", "class"), element.localName, ...(kind === "button" ? near : []));
    return [...new Set([...names.map(tidy), kind].filter(Boolean))].map((name) => name.slice(0, 300));
  }

  function tickMark(element) {
    const state = element.indeterminate ? "mixed" : String(element.matches(TICK_INPUTS) ? element.checked : element.getAttribute("aria-checked"));
    return `[${{ true: "x", mixed: "-" }[state] ?? " "}]`;
  }

  function controlText(element, kind) {
    const name = namesOf(element, kind)[0];
    if (kind === "tick") {
      const isNamedNearby = !textOf(element) && (hasDrawnLabel(element) || tidy(element.nextSibling?.textContent) === name);
      return `${tickMark(element)} ${isNamedNearby ? "" : name} ${name === textOf(element) ? "" : textOf(element)}`;
    }
    if (kind === "field") return `[field: ${name} = '${element.value ?? textOf(element)}']`;
    if (kind === "dropdown") return `[list: ${name} = '${textOf(element)}']`;
    if (element.matches("[role=slider]")) return `[slider: ${name} = '${element.ariaValueText ?? element.ariaValueNow ?? ""}']`;
    if (kind === "button") {
      const state = isDisabled(element) ? "disabled" : STATES[Object.keys(STATES).find((key) => has(element, key))];
      return `[button: ${name}${state ? ` (${state})` : ""}]`;
    }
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

  function tagOf(element, style) {
    if (element.localName === "frame") return "iframe";
    if (!element.matches("div, span, frameset") && !/-(?!icon$)/.test(element.localName)) return element.localName;
    return /^(inline|contents)/.test(style.display) || element.parentElement?.closest("p") ? "span" : "div";
  }

  // A virtual list has rows in view, and is empty for most of the length that it scrolls.
  function isVirtualList(box, style) {
    const isWindow = box === document.body;
    const { scrollHeight, clientHeight } = isWindow ? (document.scrollingElement ?? box) : box;
    if (!(isWindow || /auto|scroll/.test(style.overflowY)) || scrollHeight < 2 * clientHeight || !clientHeight) return false;
    const filled = [...elementsIn(box)]
      .filter((element) => ([...element.childNodes].some(isText) || element.matches("img, svg, canvas, video, iframe")) && isDrawn(element))
      .map((element) => element.getBoundingClientRect())
      .sort((a, b) => a.top - b.top);
    let [length, end] = [0, filled[0]?.top];
    for (const { top, bottom } of filled) {
      length += Math.max(bottom - (top - end > clientHeight ? top : end), 0);
      end = Math.max(end, bottom);
    }
    return filled.length >= 5 && length < scrollHeight / 2;
  }

  // A style sheet may put a sign, such as a tick, into an empty element. An icon font's are left out.
  function signOf(element) {
    const content = element.matches("span, i, td") ? getComputedStyle(element, "::before").content : "";
    return /^"[^"\\\p{Co}]+"$/u.test(content) ? content.slice(1, -1) : "";
  }

  // Whether a style sheet puts room or a sign on one side of an element. A highlight's padding is less.
  function standsApart(element, style, side) {
    if (!/^(inline|contents)$/.test(style.display)) return true;
    if (parseFloat(style[`margin${side}`]) >= 3 || parseFloat(style[`padding${side}`]) >= 6) return true;
    return /^"./.test(getComputedStyle(element, side === "Left" ? "::before" : "::after").content);
  }

  // With `asForms`, forms and links stay HTML. Any other control is written as what the model can act on.
  function write(node, options) {
    if (node.nodeType === Node.TEXT_NODE) return escape(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || UNSEEN.test(node.localName)) return "";
    // Copies of one picture that has no description, such as the shadows of a map's markers.
    if (node.matches("img[alt='']:not([role])") && node.previousSibling?.src === node.src && getComputedStyle(node).position === "absolute") return "";
    if (node.localName === "math" || node.localName === "title") return node.outerHTML;
    const staysHtml = options.asForms && node.closest("form, a[href]");
    if (staysHtml && node.matches("input, select, textarea, button")) {
      return node.type === "hidden" || isDrawn(node) || hasDrawnLabel(node) ? node.outerHTML : "";
    }
    const style = getComputedStyle(node);
    const isHidden = style.display === "none" || style.visibility === "hidden";
    if (isHidden && !node.matches("head, head *, source, .mwe-math-mathml-a11y")) return "";
    if (isBehindAWidget(node)) return "";
    const kind = staysHtml ? "" : kindOf(node);
    if (node.matches("input, select, textarea") || kind === "field") return ` ${escape(controlText(node, kind))} `;

    const leadsNowhere = kind === "link" && (!/^(https?|mailto):/.test(node.href) || /^#(\/|!|$)/.test(node.getAttribute("href")) || node.matches("[role=button][href^='#']"));
    const shownAs = leadsNowhere ? "button" : kind;
    const isSmall = () =>
      !node.matches("tr, label, [role=row], [role=listbox]") && textOf(node).length < 80 && !node.querySelector(`a[href], input, select, button, ${TABLE_PARTS}`);
    // Any text can be clicked, so a cell that listens for clicks stays a plain value.
    const isValue = shownAs === "button" && node.matches(CELLS) && !has(node, "aria-selected") && textOf(node);
    const isControl = /button|tick|dropdown/.test(shownAs) && !isValue && isSmall();
    if (isControl && node.matches("img[role], img[tabindex]")) return ` ${escape(controlText(node, shownAs))} `;
    let inside = isControl ? ` ${escape(controlText(node, shownAs))} ` : childrenOf(node).map((child) => write(child, options)).join("");
    if (kind === "tick" && !isControl) inside = `${tickMark(hiddenTickOf(node) ?? node)} ${inside}`;
    if (!node.firstChild) inside ||= escape(signOf(node));

    const tag = tagOf(node, style);
    const given = [...node.attributes].filter(({ name }) => KEPT.test(name)).map(({ name, value }) => [name, value]);
    for (const name of ["href", "src", "data"]) {
      if (typeof node[name] === "string" && /^(https?|mailto):/.test(node[name])) given.push([name, node[name]]);
    }
    if (tag === "use") given.push(["href", node.href?.baseVal ?? ""]);
    given.push(["style", lookOf(node, style)]);
    const start = `<${tag}${given.map(([name, value]) => ` ${name}="${escape(value)}"`).join("")}>`;
    const frame = options.frames.find(([holder]) => holder === node);
    const after = frame ? frame[1] : isVirtualList(node, style) && options.partOfAList;
    const [left, right] = ["Left", "Right"].map((side) => (INLINE.test(tag) && standsApart(node, style, side) ? " " : ""));
    return `${left}${start}${EMPTY.test(tag) ? "" : `${inside}</${tag}>`}${right}${after ? `<div>${after}</div>` : ""}`;
  }

  function* elementsIn(parent) {
    for (const element of parent.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
    }
  }

  function positionOf(element) {
    const box = element.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    return window === top && x >= 0 && x < innerWidth && y >= 0 && y < innerHeight ? [x, y] : [];
  }

  const found = [];
  return {
    html(options) {
      const nodes = options.isFrame ? childrenOf(document.body ?? document) : [document.documentElement];
      return nodes.map((node) => write(node, options)).join("").slice(0, options.limit);
    },
    // Plain text is listed too, since a script can listen for a click on anything.
    targets(remember) {
      const [listed, memory] = [[], Symbol.for("targets")];
      for (const element of elementsIn(document.body || document)) {
        // A script's dropdown often stands for a hidden <select>, and follows its changes.
        const isUsable = isDrawn(element) || (element.matches("select") && hasDrawnLabel(element));
        if (UNSEEN.test(element.localName) || element.localName === "title" || !isUsable) continue;
        const kind = kindOf(element);
        const hasText = [...element.childNodes].some(isText) && element.textContent.length < 300;
        const isPicture = !kind && !hasText && element.matches(POINTED_AT) && element.textContent.length < 300;
        if (!kind && !hasText && !isPicture) continue;
        const around = element.closest("tr, li, p, form, article") || element.parentElement;
        const isPage = kind === "link" && /^https?:/.test(element.href) && !element.getAttribute("href").startsWith("#");
        listed.push({
          kind: kind || "text",
          names: kind || isPicture ? namesOf(element, kind) : [textOf(element)],
          url: isPage ? String(element.href) : "",
          near: kind && around?.childElementCount < 50 ? textOf(around).slice(0, 80) : "",
          position: positionOf(element),
          options: kind === "list" ? [...element.options].map((option) => [tidy(option.label), option.value]) : [],
          takes_several: element.matches("select[multiple]"),
          disabled: isDisabled(hiddenTickOf(element) ?? element),
          is_open: has(element, "aria-expanded") || (element.matches("[role=listbox]") && !element.hasAttribute("aria-expanded")),
          is_option: element.matches(OPTIONS),
          is_new: !window[memory]?.has(element),
        });
        found.push(element);
      }
      if (remember) window[memory] = new WeakSet(found);
      return listed;
    },
    element: (index) => found[index],
  };
}
