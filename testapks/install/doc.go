// Package install tests what a user does outside the checkout: the ways to install of docs/install.md, and the recipes
// of docs/recipes.md. The commands come from the text of those pages.
package install
