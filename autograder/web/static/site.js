// Every page works without this. It adds dropping, waiting without a reload, and keys for marking.
"use strict";

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const AS_JSON = { Accept: "application/json" };

async function refresh() {
  const html = await (await fetch(location.href)).text();
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#live");
  if (fresh) document.querySelector("#live").replaceWith(fresh);
}

async function untilGraded(address) {
  for (let wait = 60; ; wait = Math.min(wait * 1.3, 3000)) {
    await pause(wait);
    const answer = await fetch(address, { headers: AS_JSON }).catch(() => null);
    if (answer?.ok && !(await answer.json()).waiting) return refresh();
  }
}

async function handIn(form) {
  const status = document.querySelector("#upload-status");
  const say = (text, kind = "") => Object.assign(status, { textContent: text, className: kind });
  say("Sending…");
  try {
    const options = { method: "POST", body: new FormData(form), headers: AS_JSON };
    const reply = await (await fetch(form.action, options)).json();
    if (reply.error) return say(`${reply.error} This did not count as an attempt.`, "notice error");
    say("Received. Grading…");
    await untilGraded(reply.progress);
    say("Received and graded.");
    document.querySelector("#latest").focus();
  } catch {
    say("No answer came, so it may not have arrived. Reload, and try again.", "notice error");
  } finally {
    form.reset();
  }
}

const upload = document.querySelector("#upload");
if (upload) {
  upload.addEventListener("submit", (event) => {
    event.preventDefault();
    handIn(upload);
  });
  upload.addEventListener("dragover", (event) => event.preventDefault());
  upload.addEventListener("drop", (event) => {
    event.preventDefault();
    upload.elements.file.files = event.dataTransfer.files;
    handIn(upload);
  });
}

const waiting = document.querySelector("[data-progress]");
if (waiting) untilGraded(waiting.dataset.progress);

(async () => {
  while (document.querySelector("[data-busy]")) {
    await pause(700);
    await refresh().catch(() => null);
  }
})();

const marking = document.querySelector("#marking");
if (marking) {
  for (const button of marking.querySelectorAll("[data-comment]")) {
    button.addEventListener("click", () => {
      marking.elements.comment.value = button.dataset.comment;
      marking.elements.score.value = button.dataset.score;
      marking.elements.score.focus();
    });
  }
  document.addEventListener("keydown", (event) => {
    const target = event.altKey && document.querySelector(`[data-key="${event.code}"]`);
    if (target) target.click();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) marking.requestSubmit();
    else return;
    event.preventDefault();
  });
}
