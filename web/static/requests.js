// The requests that the workspace makes without leaving its page.

const TIMEOUT_MILLIS = 30000;
const form = document.getElementById("submit");

export const problemPath = document.querySelector(".workspace").dataset.problem;
export const { course } = document.body.dataset;
export const owner = form.elements.owner.value;

// A reply has a status, which is 0 if nothing came, and the JSON that the judge sent. A refusal's has an error.
async function request(address, options) {
  try {
    const response = await fetch(address, { headers: { Accept: "application/vnd.judge.workspace+json" }, ...options });
    return { status: response.status, json: await response.json() };
  } catch {
    return { status: 0, json: {} };
  }
}

// fetchDrafts also renews the proof that the page's forms carry.
export async function fetchDrafts() {
  const reply = await request(`${problemPath}/draft?owner=${owner}&course=${course}`, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (reply.json.csrf) document.querySelectorAll("[name=_csrf]").forEach((field) => (field.value = reply.json.csrf));
  return reply;
}

// post takes the fields as pairs of a name and a value. An upload may take as long as it needs.
export async function post(address, fields, { keepalive = false } = {}) {
  const send = () => {
    const body = new FormData();
    for (const [name, value] of [["_csrf", form.elements._csrf.value], ["_course", course], ["owner", owner], ...fields]) {
      if (value instanceof File) body.append(name, value, value.webkitRelativePath || value.name);
      else body.append(name, value);
    }
    return request(address, { method: "POST", body, keepalive, signal: body.has("file") ? null : AbortSignal.timeout(TIMEOUT_MILLIS) });
  };
  const reply = await send();
  return reply.status === 403 && (await fetchDrafts()).status === 200 ? send() : reply;
}

export function codeFields({ language, files, encoding }) {
  return [["language", language], ["read-as", encoding], ...files.flatMap((file) => [["path", file.path], ["source", file.text], ["original", file.original]])];
}
