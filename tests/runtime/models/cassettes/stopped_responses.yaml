interactions:
- request:
    body: |-
      {
       "input": [
        {
         "type": "message",
         "role": "user",
         "content": "Hi"
        }
       ],
       "store": false,
       "stream": true,
       "tools": [
        {
         "type": "function",
         "name": "weather",
         "description": "Today's weather.",
         "parameters": {
          "additionalProperties": false,
          "properties": {},
          "title": "weather",
          "type": "object"
         },
         "strict": false
        }
       ]
      }
    headers: {}
    method: POST
    uri: http://recorded.invalid/v1
  response:
    body:
      string: |+
        data: {"type": "response.output_item.done", "item": {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}}

        data: {"type": "response.output_text.delta", "delta": "Looking."}

        data: {"type": "response.output_item.done", "item": {"type": "message", "phase": "commentary", "content": [{"text": "Looking."}]}}

        data: {"type": "response.output_item.done", "item": {"type": "function_call", "call_id": "a", "name": "weather", "arguments": "{}"}}

        data: {"type": "response.completed", "response": {"status": "completed"}}

    headers:
      content-type:
      - text/event-stream
    status:
      code: 200
      message: ''
- request:
    body: |-
      {
       "input": [
        {
         "type": "message",
         "role": "user",
         "content": "Hi"
        },
        {
         "type": "message",
         "role": "assistant",
         "content": "Looking."
        },
        {
         "type": "function_call",
         "call_id": "a",
         "name": "weather",
         "arguments": "{}"
        },
        {
         "type": "function_call_output",
         "call_id": "a",
         "output": "started; outcome unknown"
        },
        {
         "type": "message",
         "role": "user",
         "content": "Hello?"
        }
       ],
       "store": false,
       "stream": true,
       "tools": [
        {
         "type": "function",
         "name": "weather",
         "description": "Today's weather.",
         "parameters": {
          "additionalProperties": false,
          "properties": {},
          "title": "weather",
          "type": "object"
         },
         "strict": false
        }
       ]
      }
    headers: {}
    method: POST
    uri: http://recorded.invalid/v1
  response:
    body:
      string: |+
        data: {"type": "response.output_text.delta", "delta": "Here."}

        data: {"type": "response.completed", "response": {"status": "completed"}}

    headers:
      content-type:
      - text/event-stream
    status:
      code: 200
      message: ''
metadata:
  api: responses
  format: 1
  model: tiny
version: 1
