defmodule Tally.Application do
  use Application

  @impl true
  def start(_type, _arguments), do: Supervisor.start_link([Tally.Counter], strategy: :one_for_one)
end

defmodule Tally.Counter do
  use GenServer

  def start_link(_), do: GenServer.start_link(__MODULE__, %{}, name: __MODULE__)
  def add(word), do: GenServer.call(__MODULE__, {:add, word})
  def counts, do: GenServer.call(__MODULE__, :counts)

  @impl true
  def init(counts), do: {:ok, counts}

  @impl true
  def handle_call({:add, word}, _from, counts), do: {:reply, :ok, Map.update(counts, word, 1, &(&1 + 1))}
  def handle_call(:counts, _from, counts), do: {:reply, counts, counts}
end

defmodule Tally do
  require Logger

  def words(line) do
    shortest = Application.fetch_env!(:tally, :shortest)
    for [word] <- Regex.scan(~r/\w+/u, line), String.length(word) >= shortest, do: String.downcase(word)
  end

  def main(lines) do
    lines
    |> Task.async_stream(fn line -> Enum.each(words(line), &Tally.Counter.add/1) end, timeout: :infinity)
    |> Stream.run()

    IO.inspect(Tally.Counter.counts())
    {sum, _} = Code.eval_string("Enum.sum(for n <- 1..last, do: n * n)", last: 10)
    IO.puts("The squares add up to #{sum}")
    Logger.warning("counted #{length(lines)} lines")
    Logger.flush()
  end
end
