defmodule Tally.MixProject do
  use Mix.Project

  def project, do: [app: :tally, version: "1.0.0"]

  def application, do: [mod: {Tally.Application, []}, extra_applications: [:logger]]
end
