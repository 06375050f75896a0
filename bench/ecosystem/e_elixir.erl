%% Elixir compiles a module, which then works through Enum, Stream, Map, String and protocols.
-module(e_elixir).
-export([run/0]).

-spec run() -> integer().
run() ->
    {ok, _} = application:ensure_all_started(elixir),
    'Elixir.Code':put_compiler_option(ignore_module_conflict, true),
    Source = ~S"""
        defmodule Orders do
          def run do
            1..12_000
            |> Stream.map(&"customer-#{rem(&1 * 7919, 401)},Crème brûlée #{rem(&1, 13)},#{rem(&1 * 31, 997)}")
            |> Stream.map(&parse/1)
            |> Enum.group_by(& &1.customer)
            |> Enum.map(fn {customer, orders} -> {customer, Enum.frequencies_by(orders, & &1.item), total(orders)} end)
            |> Enum.sort_by(&elem(&1, 2), :desc)
            |> Enum.take(100)
            |> inspect(limit: :infinity)
            |> String.length()
          end

          defp parse(line) do
            [customer, item, cents] = String.split(line, ",")
            %{customer: customer, item: String.upcase(item), cents: String.to_integer(cents)}
          end

          defp total(orders), do: for(%{cents: cents} <- orders, reduce: 0, do: (sum -> sum + cents))
        end
        """,
    [{Module, _}] = 'Elixir.Code':compile_string(Source),
    Module:run().
