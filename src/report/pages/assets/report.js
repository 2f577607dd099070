"use strict";
// Saves plots and tables, hides curves, and shows the value of a point.
const PNG_SCALE = 3;

function download(button, address) {
  const title = button.closest("[data-title]").dataset.title;
  const name = title.toLowerCase().replace(/[^a-z0-9.]+/g, "-").replace(/^[-.]+|-$/g, "");
  Object.assign(document.createElement("a"), { href: address, download: `${name}.${button.dataset.save}` }).click();
}

const dataAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;

// The plot with its title and legend, and without the curves that are hidden.
function pictureOf(figure) {
  const picture = figure.querySelector("template").content.firstElementChild.cloneNode(true);
  for (const toggle of figure.querySelectorAll('[aria-pressed="false"]')) {
    picture.querySelectorAll(`[data-curve="${toggle.dataset.toggles}"]`).forEach((part) => part.remove());
  }
  return dataAddress("image/svg+xml", new XMLSerializer().serializeToString(picture));
}

async function rasterized(address) {
  const image = Object.assign(new Image(), { src: address });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

const addresses = {
  svg: (button) => pictureOf(button.closest("figure")),
  png: (button) => rasterized(pictureOf(button.closest("figure"))),
  // Without the byte order mark, Excel garbles "µs".
  csv: (button) => dataAddress("text/csv", "\ufeff" + button.dataset.text),
  tex: (button) => dataAddress("application/x-tex", button.dataset.text),
};
addresses["pgf.tex"] = addresses.tex;
for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", async () => download(button, await addresses[button.dataset.save](button)));
}

for (const toggle of document.querySelectorAll("[data-toggles]")) {
  toggle.addEventListener("click", () => {
    const wasShown = toggle.getAttribute("aria-pressed") === "true";
    toggle.setAttribute("aria-pressed", !wasShown);
    const parts = toggle.closest("figure").querySelectorAll(`:scope > svg [data-curve="${toggle.dataset.toggles}"]`);
    parts.forEach((part) => part.classList.toggle("hidden", wasShown));
  });
}

const value = document.body.appendChild(Object.assign(document.createElement("div"), { id: "value", hidden: true }));

// Points that lie on each other are shown together, since the pointer reaches only the top one.
function showValue(point) {
  const isNear = (other) => Math.hypot(other.cx.baseVal.value - point.cx.baseVal.value, other.cy.baseVal.value - point.cy.baseVal.value) < 3;
  const near = [...point.ownerSVGElement.querySelectorAll(".curve:not(.hidden) .point")].filter(isNear);
  value.textContent = near.map((other) => other.getAttribute("aria-label")).join("\n");
  value.hidden = false;
  value.style.left = 0;
  const box = point.getBoundingClientRect();
  const left = Math.min(box.left - value.offsetWidth / 2, document.documentElement.clientWidth - value.offsetWidth - 4);
  value.style.left = `${scrollX + Math.max(4, left)}px`;
  value.style.top = `${scrollY + box.top - value.offsetHeight - 4}px`;
}

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, ({ target }) => (target.matches(".point") ? showValue(target) : (value.hidden = true)));
}
document.addEventListener("focusout", () => (value.hidden = true));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") value.hidden = true;
  if (!event.target.matches(".point")) return;
  const next = { ArrowLeft: event.target.previousElementSibling, ArrowRight: event.target.nextElementSibling }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (next?.matches(".point")) next.focus();
});
