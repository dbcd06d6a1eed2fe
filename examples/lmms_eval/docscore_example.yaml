# A task for lmms-eval. Copy it, and point the first lines at your own data and prompt.
task: docscore_example
dataset_path: json
dataset_kwargs:
  data_files:
    test: ../answers.jsonl
test_split: test
output_type: generate_until
doc_to_visual: !function utils.no_images
doc_to_text: question
doc_to_target: references
generation_kwargs:
  max_new_tokens: 32

# With the answers in a column called "answers", `!function docscore.hosts.lmms_eval.anls` is enough.
process_results: !function utils.anls
metric_list:
  - metric: anls
    aggregation: !function docscore.hosts.lmms_eval.aggregate
    higher_is_better: true
