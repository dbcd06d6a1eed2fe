from docscore.hosts.lmms_eval import process_results

anls = process_results("anls", reference="references", convention="rrc")


def no_images(doc):
    return []
