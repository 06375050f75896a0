import Config

config :tally, shortest: 2
config :logger, :default_formatter, format: "[$level] $message\n", colors: [enabled: false]
