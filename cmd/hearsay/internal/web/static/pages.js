// The two things that a page cannot do in HTML alone.

// A refresh by <meta> only scrolls, if the address has a #fragment.
if (document.querySelector("[data-busy]")) setTimeout(() => location.reload(), 2000);

// After Back, a browser shows what was typed for the next page, above this page's answer.
addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.reset();
});
