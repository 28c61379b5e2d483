"""What a confined program is kept from. Limits on time, memory, output and disk hold everywhere."""

READING = "reading your files and the answers"
WRITING = "changing your files"
METADATA = "changing files' permissions and dates"
NETWORK = "using the network"
SIGNALS = "stopping other programs"
TRACING = "reading other programs' memory"
PROCESSES = "starting processes without end"
PROTECTIONS = (READING, WRITING, METADATA, NETWORK, SIGNALS, TRACING, PROCESSES)
