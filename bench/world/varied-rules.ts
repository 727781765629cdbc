/** Fifty rules of every kind of check, as people word them. None is an exception to another. */
export const VARIED_RULES = `Use pnpm here, never npm.
Always use uv
Never run rm -rf
Never use sudo
Never run \`git add -A\`.
don't use git stash
Never force push
Never skip hooks
Don't amend commits
never run \`git reset --hard\`
Never run \`prisma db push\`
use python3, not python
never run pytest directly
Never use \`sed -i\`
never use pkill or killall
Never install packages globally
never start the dev server
Never delete branches
don't commit unless i ask
never open a PR without my approval
Always ask me before rebasing
never run \`docker compose down\` without asking me
only merge PRs when I say so
Never push to main
Never commit directly to main or master
Never edit files in dist/
Never touch the lockfile
Never read .env files
Never commit .env
ask before editing package.json
Never edit files in .github/workflows/
never edit existing migrations
Don't modify go.mod by hand
never delete files in docs/
Always run the tests before pushing
always run \`mise run lint\` before creating a PR
never use console.log
never use \`any\`
no print statements
Never use @ts-ignore or eslint-disable comments
never use fmt.Println
don't use innerHTML
never import \`os/exec\`
never use time.Sleep
Never add Co-Authored-By lines to commits
No emojis in PR descriptions
Never use the playwright MCP
never use curl in frontend/
In the cmd folder, never use panic()
Never use \`git checkout --\` or \`git restore\``.split("\n");
