// When a request fails, htmx leaves the page as it is. That must not pass for the answer.
for (const type of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(type, ({ target }) => {
    if (target.matches(".analysis .filters")) {
      document.getElementById("errors").hidden = true;
      document.getElementById("filter-failed").hidden = false;
    } else if (target.matches(".exhibit [hx-get]")) {
      target.textContent = "The table could not be loaded. Reload the page to try again.";
    }
  });
}
