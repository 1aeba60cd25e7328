/** Imports a package of this folder's manifest. */
export const load = (name) => import(name);
