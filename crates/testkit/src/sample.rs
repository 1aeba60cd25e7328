//! The repository that the manual's examples run in.

use crate::Scratch;

const CART: &str = "\
export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function isEmpty(items) {
  return items.length === 0;
}

export function describe(items) {
  return `${items.length} items`;
}
";

impl Scratch {
    /// A shop, with the branch `topic` checked out one commit after `main`. That commit changes line 4
    /// of `src/cart.js` and adds `src/tax.js`. `origin` is `example/shop` on GitHub, last seen at `main`.
    pub fn sample() -> Self {
        let shop = Self::repository();
        shop.commit(&[
            ("README.md", "# Shop\n"),
            (".gitignore", ".ephemeral/\n"),
            ("src/cart.js", CART),
        ]);
        shop.git(&["remote", "add", "origin", "https://github.com/example/shop.git"]);
        shop.git(&["update-ref", "refs/remotes/origin/main", "main"]);
        shop.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main"]);
        shop.git(&["checkout", "--quiet", "-b", "topic"]);
        shop.commit(&[
            ("src/cart.js", &CART.replace("item.price;", "item.price * item.count;")),
            ("src/tax.js", "export function withTax(sum) {\n  return sum * 1.2;\n}\n"),
        ]);
        shop
    }
}
