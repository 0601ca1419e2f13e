// morph makes an element like another, keeping the nodes that both have. So focus,
// typed text and opened folds survive. Children with an id are matched by it.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }

  const wanted = new Set([...fresh.children].map(key));
  for (const child of [...old.children]) {
    if (key(child) && !wanted.has(key(child))) child.remove();
  }
  const named = new Map([...old.children].map((child) => [key(child), child]));
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = key(child) ? named.get(key(child)) : alike(next, child) && next;
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match || child, next);
    if (match) morph(match, child);
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

const key = (node) => node.getAttribute?.("id");

// Typed text must not end up in a form that does something else.
const purpose = (node) => `${node.nodeName} ${node.getAttribute?.("action")} ${node.getAttribute?.("name")}`;

const alike = (old, fresh) => old && !key(old) && purpose(old) === purpose(fresh);
