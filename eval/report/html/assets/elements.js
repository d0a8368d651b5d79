// What the other scripts share. Text is only ever added to the page as text.
"use strict";

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const { stages, shareable, live } = data;
const titles = new Map(data.results);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

// Like replaceChildren, but a child that stays in its place keeps its focus and scroll position.
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const seconds = (value) => `${value < 10 ? value.toFixed(1) : number(Math.round(value))} s`;
const dollars = (value) => (value === null ? "" : value > 0 && value < 0.0001 ? "<$0.0001" : `$${value.toFixed(4)}`);
const tag = (result) => make("span", `tag ${result}`, titles.get(result));
const joined = (facts) => facts.filter(Boolean).join(" · ");

const notes = (task) =>
  [
    task.steps_so_far !== null && `${counted(task.steps_so_far, "step")} so far`,
    task.result === "right" && task.course_miss && "wrong for the course",
    ...task.other_verdicts,
    task.findings.length && "failed a check of its files",
    ...task.flags,
    task.failures && counted(task.failures, "failed tool call"),
  ].filter(Boolean);

function block(title, text, className) {
  return text ? make("figure", className, make("figcaption", "", title), make("pre", "", text)) : null;
}

// A closed section. Its content is built when it is first opened.
function folded(summary, content, className) {
  const details = make("details", className, make("summary", "", ...summary));
  details.addEventListener("toggle", () => details.append(make("div", "", ...content())), { once: true });
  return details;
}
