// Draws every Plotly plot, on the site and in the HTML report:
//
//   <script defer src="plots.js" data-plotly="URL OF plotly.min.js"></script>
//   <div class="plot"><script type="application/json">{"data": [...], "layout": {...}}</script></div>
//
// What a caller must do, so that users' text stays text:
// - Write the JSON with `<` escaped: Django's `json_script`, or `nerscore.comparison.markup.plot_html`.
// - Pass each user's string through `nerscore.comparison.plot_text.escape_for_plotly`. It escapes what Plotly
//   reads as HTML (`<a href>`), as a template (`%{x}`) or as TeX (`$x$`).
// - Never use names as coordinates: Plotly turns `007` into a number and merges equal names. Plot against
//   0, 1, 2, ... and name the positions with `plot_text.named_axis`.
//
// What a caller may do:
// - Write a colour as "var(--accent)", or any other variable of the page. It follows light and dark.
// - Set `layout.height`, `layout.meta.maxWidth`, and `layout.meta.minWidth`, below which the plot scrolls sideways.
(() => {
  "use strict";

  const plotlyUrl = document.currentScript.dataset.plotly;
  const CONFIG = {
    showSendToCloud: false,
    displaylogo: false,
    typesetMath: false,
    showTips: false,
    modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
  };
  const drawn = new Map();
  let loading;

  function loadPlotly() {
    if (window.Plotly) return Promise.resolve();
    loading ??= new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: plotlyUrl });
      script.onload = resolve;
      script.onerror = () => {
        loading = undefined;
        reject(new Error("Plotly did not load"));
      };
      document.head.append(script);
    });
    return loading;
  }

  // Plotly knows fewer ways to write a colour than CSS does, so the browser paints it and we read the pixel.
  function rgba(css, box) {
    const probe = box.appendChild(document.createElement("span"));
    probe.style.color = css;
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.fillStyle = getComputedStyle(probe).color;
    probe.remove();
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return `rgba(${red},${green},${blue},${(alpha / 255).toFixed(3)})`;
  }

  // Only under a colour's key, since a team may be called "var(--text)".
  function withPageColours(value, box, known = new Map(), isColour = false) {
    if (typeof value === "string") {
      if (!isColour || !value.includes("var(--")) return value;
      if (!known.has(value)) known.set(value, rgba(value, box));
      return known.get(value);
    }
    if (Array.isArray(value)) return value.map((each) => withPageColours(each, box, known, isColour));
    if (value === null || typeof value !== "object") return value;
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([key, each]) => [key, withPageColours(each, box, known, /color/.test(key))]));
  }

  function theme(box) {
    const axis = {
      automargin: true,
      gridcolor: "var(--line)",
      linecolor: "var(--line)",
      zerolinecolor: "var(--line)",
      title: { standoff: 10, font: { color: "var(--muted)" } },
    };
    return {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { family: getComputedStyle(box).fontFamily, size: 13, color: "var(--text)" },
      colorway: ["var(--accent)", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c"],
      margin: { l: 10, r: 10, t: 28, b: 10 },
      hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--line)", font: { color: "var(--text)" } },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "var(--muted)", activecolor: "var(--accent)" },
      // A finger on a plot should scroll the page.
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
      xaxis: axis,
      yaxis: axis,
    };
  }

  async function draw(box) {
    const plot = drawn.get(box);
    if (!box.isConnected) {
      resizes.unobserve(box);
      drawn.delete(box);
      window.Plotly?.purge(plot.canvas);
      return;
    }
    plot.width = box.clientWidth;
    if (!plot.width) return; // hidden, as in a closed <details>; opening it counts as a resize
    try {
      await loadPlotly();
    } catch {
      plot.canvas.textContent = "The plot could not be loaded. Reload the page to try again.";
      return;
    }
    if (!box.isConnected) return; // htmx replaced it while Plotly was loading
    const width = Math.max(plot.canvas.clientWidth, 10);
    const layout = { height: 360, ...plot.spec.layout, width, template: { layout: theme(box) } };
    const spec = withPageColours({ data: plot.spec.data, layout }, box);
    await Plotly.react(plot.canvas, spec.data, spec.layout, CONFIG);
    if (spec.data[0]?.type === "heatmap") pinRowNames(box);
    box.dataset.drawn = "";
  }

  // A heatmap's rows keep their names in view while it scrolls sideways, as a table's rows do.
  function pinRowNames(box) {
    const names = box.querySelector(".yaxislayer-above");
    if (!names) return;
    names.querySelector(".backdrop")?.remove();
    const { x, width } = names.getBBox();
    const backdrop = document.createElementNS(names.namespaceURI, "rect");
    backdrop.setAttribute("class", "backdrop");
    backdrop.setAttribute("width", x + width + 4);
    backdrop.setAttribute("height", "100%");
    backdrop.setAttribute("fill", "none"); // in a downloaded picture; on the page, analysis.css fills it
    names.prepend(backdrop);
    const leavesRoom = x + width < 0.7 * box.clientWidth;
    box.onscroll = () => box.style.setProperty("--scrolled", `${leavesRoom ? box.scrollLeft : 0}px`);
    box.onscroll();
  }

  // Observing a box reports its size at once, which draws it for the first time.
  const resizes = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (drawn.has(target) && drawn.get(target).width !== target.clientWidth) requestAnimationFrame(() => redraw(target));
    }
  });

  function redraw(box) {
    if (drawn.has(box)) draw(box);
  }

  function findPlots() {
    for (const box of document.querySelectorAll(".plot")) {
      const source = box.querySelector(':scope > script[type="application/json"]');
      if (!source || drawn.has(box)) continue;
      const spec = JSON.parse(source.textContent);
      const canvas = document.createElement("div");
      canvas.style.minWidth = `${spec.layout?.meta?.minWidth ?? 0}px`;
      if (spec.layout?.meta?.maxWidth) canvas.style.maxWidth = `${spec.layout.meta.maxWidth}px`;
      canvas.style.minHeight = `${spec.layout?.height ?? 360}px`;
      box.style.overflow = "auto hidden";
      box.style.contain = "inline-size"; // the page sets the plot's width, never the other way round
      box.replaceChildren(source, canvas); // htmx's history may bring back an earlier drawing
      drawn.set(box, { spec, canvas });
      resizes.observe(box);
    }
  }

  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => [...drawn.keys()].forEach(redraw));
  document.addEventListener("htmx:load", findPlots);
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", findPlots);
  else findPlots();
})();
