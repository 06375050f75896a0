ExUnit.start(seed: 0, timeout: :infinity)

defmodule TallyTest do
  use ExUnit.Case, async: true

  test "short words do not count" do
    assert Enum.reject(~w(a bee), &(String.length(&1) < 2)) == ["bee"]
  end

  test "a task answers" do
    assert Task.await(Task.async(fn -> Regex.run(~r/é+/u, "caféé") end), :infinity) == ["éé"]
  end

  test "a failed assertion shows both sides" do
    error = assert_raise ExUnit.AssertionError, fn -> assert Enum.sum([1, 2]) == 4 end
    assert {error.left, error.right} == {3, 4}
  end
end
