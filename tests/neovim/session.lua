-- Edits two files through Neovim's own commands and `btc lsp`. Works from Neovim 0.7.

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
end

--- Waits until `look` gives what is expected.
local function sees(what, expected, look)
  if not vim.wait(10000, function() return vim.deep_equal(look(), expected) end, 10) then
    error(("%s: expected %s, but saw %s"):format(what, vim.inspect(expected), vim.inspect(look())), 2)
  end
  io.stdout:write("ok: ", what, "\n")
end

local function go_to(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) > 0, word)
end

-- The emoji is 4 bytes and 2 UTF-16 units, so columns after it are right only if both sides convert.
local function program(call)
  return { 'import "leaves.bt"', "", "tree main {", '  say("🙂"); ' .. call, "}" }
end
local function leaves(name)
  return { "/// Walks the round.", "action " .. name .. "(speed: float)", "action say(text: string)" }
end
vim.fn.writefile(program("patrol(1)"), "main.bt")
vim.fn.writefile(leaves("patrol"), "leaves.bt")

local is_ready, exit_status
local client = assert(vim.lsp.start_client({
  cmd = { vim.env.BTC, "lsp" },
  root_dir = vim.fn.getcwd(),
  on_init = function() is_ready = true end,
  on_exit = function(status, signal) exit_status = { status, signal } end,
}))
vim.api.nvim_create_autocmd("BufReadPost", {
  pattern = "*.bt",
  callback = function(event) vim.lsp.buf_attach_client(event.buf, client) end,
})
sees("the server starts", true, function() return is_ready end)

vim.cmd("edit main.bt")
local main = vim.api.nvim_get_current_buf()
local function text() return lines(main) end
local function diagnostics()
  return vim.tbl_map(function(it) return { it.code, it.lnum, it.col, it.end_col } end, vim.diagnostic.get())
end

vim.cmd("%s/patrol/patrl/")
sees("an unsaved mistake is marked", { { "unknown-name", 3, 15, 20 } }, diagnostics)

go_to("patrl")
vim.ui.select = function(choices, _, choose) choose(choices[1]) end
vim.lsp.buf.code_action()
sees("the quick fix mends it", program("patrol(1)"), text)
sees("the mark is gone", {}, diagnostics)

go_to("patrol")
vim.lsp.buf.hover()
sees("hover shows the declaration and its comment", { true, true }, function()
  local window = vim.b[main].lsp_floating_preview
  local shown = window and table.concat(lines(vim.api.nvim_win_get_buf(window)), "\n") or ""
  return { shown:find("action patrol%(speed: float%)") ~= nil, shown:find("Walks the round") ~= nil }
end)

vim.lsp.buf.definition()
sees("the definition is in the other file", { "leaves.bt", 2, 8 }, function()
  return { vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.col(".") }
end)

local other = vim.api.nvim_get_current_buf()
vim.lsp.buf.rename("march")
sees("rename edits both files", { program("march(1)"), leaves("march") }, function()
  return { text(), lines(other) }
end)

vim.api.nvim_set_current_buf(main)
vim.api.nvim_buf_set_lines(main, 2, -1, true, { "tree   main{", 'say( "🙂" ) ;march( 1 )', "    }" })
local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
sees("formatting restores the style", program("march(1)"), text)

vim.lsp.get_client_by_id(client).stop()
sees("the server exits cleanly", { 0, 0 }, function() return exit_status end)
vim.cmd("qall!")
