import { mount } from "./mount";

const root = document.getElementById("page");
const source = document.getElementById("document");
if (root && source) mount(root, JSON.parse(source.textContent));
