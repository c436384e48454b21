// Small comforts. Every page works without them.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const readersZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

  function clock(moment, timeZone) {
    const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };
    return moment.toLocaleString("en-GB", { ...style, timeZone });
  }

  function showReadersTime(time) {
    const moment = new Date(time.dateTime);
    const local = clock(moment, readersZone);
    if ("local" in time.dataset) {
      time.textContent = local;
    } else if (!time.children.length && local !== clock(moment, time.dataset.zone)) {
      const note = { className: "local-time", textContent: ` (${local} your time)` };
      time.append(Object.assign(document.createElement("span"), note));
    }
  }

  // The order in which the server sent each table's rows. It settles ties.
  const sentRows = new WeakMap();

  function sortBy(head, order) {
    const table = head.closest("table");
    if (!sentRows.has(table)) sentRows.set(table, [...table.tBodies[0].rows]);
    all("th[aria-sort]", table).forEach((other) => other.removeAttribute("aria-sort"));
    head.ariaSort = order;
    const key = (row) => row.cells[head.cellIndex].dataset.value ?? row.cells[head.cellIndex].textContent.trim();
    const isMissing = (value) => value === "" || value === "–";
    const compare = (a, b) => (head.matches(".num") ? a.replaceAll(",", "") - b.replaceAll(",", "") : a.localeCompare(b));
    const rows = [...sentRows.get(table)].sort((one, other) => {
      const [a, b] = [key(one), key(other)];
      if (isMissing(a) || isMissing(b)) return isMissing(a) - isMissing(b);
      return order === "ascending" ? compare(a, b) : compare(b, a);
    });
    table.tBodies[0].append(...rows);
  }

  // A sorting is kept in the tab's history. So it outlasts a reload, while a link opens the official order.
  function chooseSorting(head) {
    const table = head.closest("table");
    const firstOrder = head.dataset.sort;
    const order = head.ariaSort === firstOrder ? { ascending: "descending", descending: "ascending" }[firstOrder] : firstOrder;
    const column = all("th[data-sort]", table).indexOf(head);
    const sortings = { ...history.state?.sortings, [table.id]: { column, title: head.textContent, order } };
    history.replaceState({ ...history.state, sortings }, "");
    sortBy(head, order);
  }

  function restoreSorting(table) {
    const sorting = history.state?.sortings?.[table.id];
    const head = sorting && all("th[data-sort]", table)[sorting.column];
    if (head && head.textContent === sorting.title) sortBy(head, sorting.order);
  }

  // Boxes that may be wider than the page. The style sheet marks the edges beyond which they go on.
  const SCROLLERS = ".scroll, .sheet, .tabs, .side-nav, .plot, .prose, pre";

  function markEdges(box) {
    const beyond = box.scrollWidth - box.clientWidth;
    box.toggleAttribute("data-more-before", box.scrollLeft > 1);
    box.toggleAttribute("data-more-after", beyond - box.scrollLeft > 1);
    box.toggleAttribute("data-more-below", box.scrollHeight - box.clientHeight - box.scrollTop > 1);
    // Keys can scroll a box only if it takes the focus. In a row of tabs the links do.
    if (!box.matches("nav") && (beyond > 0 || box.scrollHeight > box.clientHeight)) box.tabIndex = 0;
  }

  const resizes = new ResizeObserver((changes) => changes.forEach(({ target }) => markEdges(target)));
  document.addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && markEdges(target), true);

  function showChosenFile(zone) {
    const file = zone.querySelector("input").files[0];
    zone.classList.remove("dragging");
    zone.classList.toggle("filled", Boolean(file));
    const [invitation, chosen] = all("b", zone);
    invitation.hidden = Boolean(file);
    Object.assign(chosen, { textContent: file?.name, hidden: !file });
    const isTooLarge = file && file.size > zone.dataset.limit * 1e6;
    const remedy = /\.(gz|zip)$/i.test(file?.name) ? "" : " Compress the file with gzip or zip.";
    const advice = `The limit is ${zone.dataset.limit} MB.${remedy}`;
    zone.querySelector("input").setCustomValidity(isTooLarge ? advice : "");
  }

  function offerMetricsOfPreset(form) {
    const presets = all("[name=scheme_name]:not([value^=subtask-])", form);
    all("[name=ranking_metric] optgroup", form).forEach((group, index) => {
      group.hidden = group.disabled = !presets[index].checked;
      if (group.hidden && group.querySelector(":checked")) group.parentElement.value = "";
    });
  }

  function offerTickedMetrics(form) {
    const ticked = ["", ...all("[name=metrics]:checked", form).map((box) => box.value)];
    all("[name=rank_by] option", form).forEach((option) => {
      option.hidden = option.disabled = !ticked.includes(option.value);
      if (option.hidden && option.selected) option.parentElement.value = "";
    });
  }

  function showUploadState(event, percent, error) {
    const state = event.target.closest("form")?.querySelector(".upload-state");
    if (!state) return;
    Object.assign(state.querySelector("progress"), { value: percent, hidden: Boolean(error) });
    Object.assign(state.querySelector("p"), { textContent: error, hidden: !error });
  }

  function uploadFailed(event) {
    const { status, responseText } = event.detail.xhr;
    const cause = status === 413 ? responseText : status === 403 ? "Your session has ended. Reload the page." : "";
    showUploadState(event, 0, cause || "The upload did not go through, and there is no receipt. Please try again.");
  }

  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) act(element, event);
    });

  on("click", "th[data-sort] button", (button) => chooseSorting(button.parentElement));
  on("click", "[data-copy]", async (button) => {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    await navigator.clipboard?.writeText(source.textContent);
  });

  // A sent form is busy until the next page comes. If none does, as after Stop, it can be sent again later.
  const BUSY_MILLISECONDS = 10_000;
  const release = (form) => form.removeAttribute("aria-busy");
  const hasUnsavedText = (form) =>
    all("textarea, input:is([type=text], [type=url], [type=number])", form).some(
      (field) => field.value !== field.defaultValue,
    );

  function isMeant(form, button) {
    const losesText = all("form[method=post]").some((other) => other !== form && hasUnsavedText(other));
    const questions = [button?.dataset.confirm, losesText && "What you typed elsewhere on this page will be lost. Go on?"];
    return questions.filter(Boolean).every((question) => confirm(question));
  }

  on("submit", "form[method=post]", (form, event) => {
    if (event.defaultPrevented) return; // htmx sends it, and drops a second click itself
    if (form.ariaBusy || !isMeant(form, event.submitter)) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(release, BUSY_MILLISECONDS, form);
  });
  addEventListener("pageshow", () => all("form[aria-busy]").forEach(release));

  on("change", ".drop-zone", showChosenFile);
  on("dragenter", ".drop-zone", (zone) => zone.classList.add("dragging"));
  on("dragleave", ".drop-zone", (zone) => zone.classList.remove("dragging"));
  on("change", "[name=scheme_name]", (input) => offerMetricsOfPreset(input.form));
  on("change", "[name=metrics]", (input) => offerTickedMetrics(input.form));
  on("htmx:xhr:progress", "form", (form, event) =>
    showUploadState(event, event.detail.total ? (100 * event.detail.loaded) / event.detail.total : 100, ""),
  );
  on("htmx:responseError", "form", (form, event) => uploadFailed(event));
  on("htmx:sendError", "form", (form, event) => uploadFailed(event));

  // A form that comes back with errors keeps the files that were chosen.
  let chosenFiles = [];
  on("htmx:beforeRequest", "form", (form) => {
    chosenFiles = all("[type=file]", form).map((input) => [input.id, input.files]);
  });

  function showErrors() {
    const firstError = document.querySelector(".errorlist");
    for (const [id, files] of chosenFiles.splice(0)) {
      const input = document.getElementById(id);
      if (firstError && input && input.ariaInvalid !== "true") input.files = files;
    }
    firstError?.scrollIntoView({ block: "center" });
  }

  // A table that renews itself keeps its sorting, and stays where its reader has scrolled to.
  let scrolled = [];
  document.addEventListener("htmx:beforeSwap", () => {
    scrolled = all("#live .scroll").map((box) => [box.scrollLeft, box.scrollTop]);
  });
  document.addEventListener("htmx:afterSwap", () => {
    prepareTables();
    scrolled.splice(0).forEach(([left, top], index) => all("#live .scroll")[index]?.scrollTo(left, top));
  });

  function prepareTables() {
    all("table[id]").forEach(restoreSorting);
    resizes.disconnect();
    all(SCROLLERS).forEach((box) => resizes.observe(box));
  }

  const centred = new WeakSet();

  function prepare() {
    all("time[datetime]").forEach(showReadersTime);
    all(".drop-zone").forEach(showChosenFile);
    all("form:has([name=scheme_name])").forEach(offerMetricsOfPreset);
    all("form:has([name=metrics])").forEach(offerTickedMetrics);
    // On a phone the current tab may lie beyond the edge.
    all(":is(.tabs, .side-nav) [aria-current]").forEach((tab) => {
      if (centred.has(tab)) return; // a live update must not undo the reader's scrolling
      centred.add(tab);
      tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.clientWidth) / 2;
    });
  }
  prepare();
  prepareTables();
  document.addEventListener("htmx:afterSettle", (event) => {
    if (event.target === document.body) showErrors();
    prepare();
  });
})();
