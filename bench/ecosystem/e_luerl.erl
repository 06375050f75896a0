%% Luerl compiles and runs a Lua program of tables, closures and strings.
-module(e_luerl).
-export([run/0]).

-spec run() -> integer().
run() ->
    Source = """
        local function sieve(limit)
          local crossed, primes = {}, {}
          for n = 2, limit do
            if not crossed[n] then
              primes[#primes + 1] = n
              for multiple = n * n, limit, n do crossed[multiple] = true end
            end
          end
          return primes
        end
        local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
        local words = {}
        for index, prime in ipairs(sieve(12000)) do words[index] = string.format("%d:%x", prime % 97, prime) end
        table.sort(words, function(a, b) return a > b end)
        local _, colons = string.gsub(table.concat(words, " ", 1, 300), ":", ";")
        return fib(21) + colons + #words
        """,
    {ok, [Result], _} = luerl_new:do(Source, luerl_new:init()),
    Result.
