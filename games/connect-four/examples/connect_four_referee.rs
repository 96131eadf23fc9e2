ratrace_sdk::export_referee!(connect_four::referee);
