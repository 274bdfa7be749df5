interactions:
- request:
    body: |-
      {
       "messages": [
        {
         "role": "user",
         "content": "Hi"
        }
       ],
       "stream": true,
       "tools": [
        {
         "type": "function",
         "function": {
          "name": "weather",
          "description": "Today's weather.",
          "parameters": {
           "additionalProperties": false,
           "properties": {},
           "title": "weather",
           "type": "object"
          }
         }
        }
       ]
      }
    headers: {}
    method: POST
    uri: http://recorded.invalid/v1
  response:
    body:
      string: |+
        data: {"choices": [{"delta": {"content": null, "reasoning_content": "sea"}, "finish_reason": null}]}

        data: {"choices": [{"delta": {"content": null, "reasoning_content": "led"}, "finish_reason": null}]}

        data: {"choices": [{"delta": {"content": null, "tool_calls": [{"function": {"name": "weather", "arguments": "{}"}, "id": "a", "extra_content": {"signature": "sealed"}}]}, "finish_reason": null}]}

        data: {"choices": [{"delta": {"content": null}, "finish_reason": "tool_calls"}]}

    headers:
      content-type:
      - text/event-stream
    status:
      code: 200
      message: ''
- request:
    body: |-
      {
       "messages": [
        {
         "role": "user",
         "content": "Hi"
        },
        {
         "role": "assistant",
         "content": null,
         "tool_calls": [
          {
           "extra_content": {
            "signature": "sealed"
           },
           "id": "a",
           "type": "function",
           "function": {
            "name": "weather",
            "arguments": "{}"
           }
          }
         ]
        },
        {
         "role": "tool",
         "content": "started; outcome unknown",
         "tool_call_id": "a"
        },
        {
         "role": "user",
         "content": "Hello?"
        }
       ],
       "stream": true,
       "tools": [
        {
         "type": "function",
         "function": {
          "name": "weather",
          "description": "Today's weather.",
          "parameters": {
           "additionalProperties": false,
           "properties": {},
           "title": "weather",
           "type": "object"
          }
         }
        }
       ]
      }
    headers: {}
    method: POST
    uri: http://recorded.invalid/v1
  response:
    body:
      string: |+
        data: {"choices": [{"delta": {"content": "Here."}, "finish_reason": "stop"}]}

    headers:
      content-type:
      - text/event-stream
    status:
      code: 200
      message: ''
metadata:
  api: chat
  format: 1
  model: tiny
version: 1
